#include "layouts.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include "core/support/installation.hpp"
#include "function_order.hpp"

namespace friends4::bench {

struct Layouts {
  struct File {
    fs::path path;
    fs::path folder;  ///< Holds the linker's inputs, and the layouts that are kept.
    std::vector<std::string> functions = {};

    [[nodiscard]] fs::path linked(std::size_t seed) const {
      return folder / ("layout-" + std::to_string(seed));
    }
  };

  static constexpr std::size_t original_seed = 0;  ///< Stands for `original_layout`.
  std::vector<File> files;
  std::size_t current_seed = original_seed;
  std::uintmax_t linked_bytes = 0;
};

namespace {

// Copies the inputs and arguments of a link into `folder`, by lld's --reproduce. A layout can then
// be linked with no compiler. Returns false if lld cannot do this link.
bool collect_link_inputs(const fs::path& folder, const support::Command& link) {
  // With link-time optimisation each layout would be a whole build.
  const auto asks_for_lto = [](const std::string& word) { return word.starts_with("-flto"); };
  if (std::ranges::any_of(link.arguments, asks_for_lto)) return false;
  fs::create_directories(folder);
  support::Command pack = with_arguments(link, {"-fuse-ld=lld", "-o", folder / "linked"});
  pack.environment["LLD_REPRODUCE"] = folder / "inputs.tar";
  if (!support::run(pack).succeeded() || !fs::exists(folder / "inputs.tar")) return false;
  support::output_of({{"tar", "-xf", "inputs.tar", "--strip-components=1"}, {}, folder});
  for (const char* name : {"inputs.tar", "linked"}) fs::remove(folder / name);
  // lld has made every path relative, even the rpaths, which are searched at run time. Put their
  // leading slash back, unless they start with a variable such as $ORIGIN.
  support::output_of(
      {{"sed", "-Ei", R"(s|^(--?rpath "*)([^"/$])|\1/\2|)", folder / "response.txt"}});
  // lld silently drops the objects that GCC has compiled for link-time optimisation.
  return !support::run({{"grep", "-rq", "__gnu_lto_slim", folder}}).succeeded();
}

// Lists the file's functions, keeps its original link, and assembles fillers to go between them.
void prepare_shuffling(Layouts::File& file) {
  std::istringstream symbols(
      support::run({{"nm", "--portability", "--defined-only", file.path}}).out);
  for (std::string name, kind, rest; symbols >> name >> kind && std::getline(symbols, rest);) {
    if (kind == "T" || kind == "t" || kind == "W") file.functions.push_back(name);  // Text or weak.
  }
  fs::create_hard_link(file.path, file.linked(Layouts::original_seed));
  support::write_file(file.folder / "fillers.s", filler_assembly(file.functions.size()));
  support::output_of({{"as", "fillers.s", "-o", "fillers.o"}, {}, file.folder});
}

// Writes the order of the functions for this seed, and returns the command that links them so.
support::Command prepare_link(const Layouts::File& file, std::size_t seed) {
  support::write_file(file.folder / "order", symbol_order(file.functions, seed));
  // --shuffle-sections moves the code that the order does not name. --dependency-file overrides the
  // one that CMake asked for, whose folder does not exist here.
  return {{"ld.lld", "@response.txt", "fillers.o", "--symbol-ordering-file=order",
           "--no-warn-symbol-ordering", "--dependency-file=/dev/null", "--strip-all", "--threads=1",
           "--shuffle-sections=.text*=" + std::to_string(seed), "-o", file.linked(seed)},
          {},
          file.folder};
}

// lld may silently drop code. So switch to layout 0, and check that it lists the same benchmarks.
bool survives_relinking(const Program& program) {
  const auto as_built = list_benchmarks(program);
  try {
    use_layout({&program}, 0);
    return list_benchmarks(program) == as_built;
  } catch (const std::runtime_error&) {
    return false;  // It does not link, or does not start.
  }
}

}  // namespace

void add_layouts(Program& program, const LinkCommands& commands, std::size_t count) {
  if (!support::find_program({"ld.lld"}) || !fs::is_directory(program.directory)) return;
  program.links = std::make_shared<Layouts>();
  std::vector<Layouts::File>& files = program.links->files;
  for (const auto& [path, link] : commands) {
    files.push_back({path, program.checkout->folder() / "links" / std::to_string(files.size())});
    if (!collect_link_inputs(files.back().folder, link)) return;
    prepare_shuffling(files.back());
  }
  program.layouts = count;
  const bool works = survives_relinking(program);
  use_layout({&program}, original_layout);
  if (!works) program.layouts = 0;
}

void use_layout(const std::vector<const Program*>& programs, std::optional<std::size_t> layout) {
  std::set<Layouts*> changed;
  std::map<fs::path, support::Process> linkers;  // By their output. Each starts as it is added.
  for (const Program* each : programs) {
    if (each->layouts == 0) continue;
    const std::size_t seed =
        layout ? each->first_seed + *layout % each->layouts : Layouts::original_seed;
    if (each->links->current_seed == seed) continue;
    each->links->current_seed = seed;
    changed.insert(each->links.get());
    for (const Layouts::File& file : each->links->files) {
      if (!fs::exists(file.linked(seed)))
        linkers.try_emplace(file.linked(seed), prepare_link(file, seed));
    }
  }
  // Wait for each link, and put it in place of the file that the build made. Links are kept while
  // there is room, since a search compares one revision many times.
  constexpr std::uintmax_t most_bytes_kept = 32 << 20;
  for (Layouts* each : changed) {
    for (const Layouts::File& file : each->files) {
      const fs::path linked = file.linked(each->current_seed);
      const bool is_new = linkers.contains(linked);
      const auto exit = is_new ? linkers.at(linked).finish(support::tool_timeout) : support::Exit();
      if (!exit.succeeded())
        throw std::runtime_error("cannot link " + file.path.filename().string() + ":\n" + exit.err);
      fs::remove(file.path);
      fs::create_hard_link(linked, file.path);
      if (is_new) each->linked_bytes += fs::file_size(linked);
      if (is_new && each->linked_bytes > most_bytes_kept) fs::remove(linked);
    }
  }
}

}  // namespace friends4::bench
