#include "layouts.hpp"

#include <algorithm>
#include <set>
#include <sstream>
#include <utility>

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

  std::vector<File> files;
  std::size_t current_seed = 0;  ///< Seed 0 is the project's own order, with its symbols.
  std::uintmax_t linked_bytes = 0;
};

namespace {

// Fills the file's folder and its functions. Returns false if lld cannot link it.
bool pack_inputs(Layouts::File& file, const support::Command& link) {
  const fs::path& folder = file.folder;
  // With link-time optimisation each layout would be a whole build.
  const auto asks_for_lto = [](const std::string& word) { return word.starts_with("-flto"); };
  if (std::ranges::any_of(link.arguments, asks_for_lto)) return false;
  // lld packs its inputs and arguments, so a layout needs no compiler, even where one command both
  // compiled and linked.
  fs::create_directories(folder);
  support::Command pack = with_arguments(link, {"-fuse-ld=lld", "-o", folder / "linked"});
  pack.environment["LLD_REPRODUCE"] = folder / "inputs.tar";
  if (!support::run(pack).succeeded() || !fs::exists(folder / "inputs.tar")) return false;
  support::output_of({{"tar", "-xf", "inputs.tar", "--strip-components=1"}, {}, folder});
  for (const char* name : {"inputs.tar", "linked"}) fs::remove(folder / name);
  // lld makes every path relative, also those that the program will search when it runs. This puts
  // the slash back in front of each such path, unless it starts with a variable such as $ORIGIN.
  support::output_of(
      {{"sed", "-Ei", R"(s|^(--?rpath "*)([^"/$])|\1/\2|)", folder / "response.txt"}});
  // lld silently drops the objects that GCC has compiled for link-time optimisation.
  if (support::run({{"grep", "-rq", "__gnu_lto_slim", folder}}).succeeded()) return false;

  std::istringstream symbols(
      support::run({{"nm", "--portability", "--defined-only", file.path}}).out);
  for (std::string name, kind, rest; symbols >> name >> kind && std::getline(symbols, rest);) {
    if (kind == "T" || kind == "t" || kind == "W") file.functions.push_back(name);
  }
  fs::create_hard_link(file.path, file.linked(0));
  support::write_file(folder / "fillers.s", fillers_for(file.functions.size()));
  support::output_of({{"as", "fillers.s", "-o", "fillers.o"}, {}, folder});
  return true;
}

// Writes the order of the functions for this seed, and returns the command that links in it.
support::Command prepare_link(const Layouts::File& file, std::size_t seed) {
  support::write_file(file.folder / "order", symbol_order(file.functions, seed));
  // Sections with no known symbol are shuffled too. CMake asks for a dependency file, in a folder
  // that lld has not packed.
  return {{"ld.lld", "@response.txt", "fillers.o", "--symbol-ordering-file=order",
           "--no-warn-symbol-ordering", "--dependency-file=/dev/null", "--strip-all", "--threads=1",
           "--shuffle-sections=.text*=" + std::to_string(seed), "-o", file.linked(seed)},
          {},
          file.folder};
}

// lld may silently lose code that the project's own linker keeps. This leaves layout 0 in place.
bool layouts_list_the_same(const Program& program) {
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
    if (!pack_inputs(files.back(), link)) return;
  }
  program.layouts = count;
  const bool is_sound = layouts_list_the_same(program);
  use_layout({&program}, std::nullopt);
  if (!is_sound) program.layouts = 0;
}

void use_layout(const std::vector<const Program*>& programs, std::optional<std::size_t> layout) {
  std::set<Layouts*> changed;
  std::map<fs::path, support::Process> linkers;
  for (const Program* each : programs) {
    if (each->layouts == 0) continue;
    const std::size_t seed = layout ? each->first_seed + *layout % each->layouts : 0;
    if (std::exchange(each->links->current_seed, seed) == seed) continue;
    changed.insert(each->links.get());
    for (const Layouts::File& file : each->links->files) {
      if (!fs::exists(file.linked(seed)))
        linkers.try_emplace(file.linked(seed), prepare_link(file, seed));
    }
  }
  // Layouts are kept, since a search compares one revision many times.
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
