#include "layouts.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include "core/support/installation.hpp"
#include "function_order.hpp"

namespace friends4::bench {

struct LayoutState {
  struct File {
    fs::path path;    ///< The executable or library, where the build put it.
    fs::path folder;  ///< Holds the linker's inputs, and the layouts that are kept.
    std::vector<std::string> functions = {};

    [[nodiscard]] fs::path layout_path(std::size_t seed) const {
      return folder / ("layout-" + std::to_string(seed));
    }
  };

  static constexpr std::size_t original_seed = 0;  ///< Stands for `original_layout`.
  std::vector<File> files;
  std::size_t current_seed = original_seed;
  std::uintmax_t total_linked_bytes = 0;
};

namespace {

// Copies the inputs and arguments of a link into `folder`, by lld's --reproduce. A layout can then
// be linked with no compiler. Returns false if lld cannot do this link.
bool collect_link_inputs(const fs::path& folder, const support::Command& link) {
  // With link-time optimisation each layout would be a whole build.
  const auto asks_for_lto = [](const std::string& word) { return word.starts_with("-flto"); };
  if (std::ranges::any_of(link.arguments, asks_for_lto)) return false;
  fs::create_directories(folder);
  support::Command reproduce = with_arguments(link, {"-fuse-ld=lld", "-o", folder / "linked"});
  reproduce.environment["LLD_REPRODUCE"] = folder / "inputs.tar";
  if (!support::run(reproduce).succeeded() || !fs::exists(folder / "inputs.tar")) return false;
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
void prepare_shuffling(LayoutState::File& file) {
  std::istringstream symbols(
      support::run({{"nm", "--portability", "--defined-only", file.path}}).out);
  for (std::string name, kind, rest; symbols >> name >> kind && std::getline(symbols, rest);) {
    if (kind == "T" || kind == "t" || kind == "W") file.functions.push_back(name);  // Text or weak.
  }
  fs::create_hard_link(file.path, file.layout_path(LayoutState::original_seed));
  support::write_file(file.folder / "fillers.s", filler_assembly(file.functions.size()));
  support::output_of({{"as", "fillers.s", "-o", "fillers.o"}, {}, file.folder});
}

// Writes the order of the functions for this seed, and returns the command that links them so.
support::Command prepare_link(const LayoutState::File& file, std::size_t seed) {
  support::write_file(file.folder / "order", symbol_order(file.functions, seed));
  // --shuffle-sections moves the code that the order does not name. --dependency-file overrides the
  // one that CMake asked for, whose folder does not exist here.
  return {{"ld.lld", "@response.txt", "fillers.o", "--symbol-ordering-file=order",
           "--no-warn-symbol-ordering", "--dependency-file=/dev/null", "--strip-all", "--threads=1",
           "--shuffle-sections=.text*=" + std::to_string(seed), "-o", file.layout_path(seed)},
          {},
          file.folder};
}

// Switches to layout 0, and checks that it lists the same benchmarks: lld may silently drop code.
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
  program.layout_state = std::make_shared<LayoutState>();
  std::vector<LayoutState::File>& files = program.layout_state->files;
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
  std::set<LayoutState*> changed;
  std::map<fs::path, support::Process> linkers;  // By their output. Each starts as it is added.
  for (const Program* each : programs) {
    if (each->layouts == 0) continue;
    const std::size_t seed =
        layout ? each->first_seed + *layout % each->layouts : LayoutState::original_seed;
    if (each->layout_state->current_seed == seed) continue;
    each->layout_state->current_seed = seed;
    changed.insert(each->layout_state.get());
    for (const LayoutState::File& file : each->layout_state->files) {
      if (!fs::exists(file.layout_path(seed)))
        linkers.try_emplace(file.layout_path(seed), prepare_link(file, seed));
    }
  }
  // Wait for each link, and put its output in place of the file that the build made. Outputs are
  // cached up to a limit, since a search such as `bisect` measures one revision many times.
  constexpr std::uintmax_t most_bytes_kept = 32 << 20;
  for (LayoutState* each : changed) {
    for (const LayoutState::File& file : each->files) {
      const fs::path linked = file.layout_path(each->current_seed);
      const bool is_new = linkers.contains(linked);
      const auto exit = is_new ? linkers.at(linked).finish(support::tool_timeout) : support::Exit();
      if (!exit.succeeded())
        throw std::runtime_error("cannot link " + file.path.filename().string() + ":\n" + exit.err);
      fs::remove(file.path);
      fs::create_hard_link(linked, file.path);
      if (is_new) each->total_linked_bytes += fs::file_size(linked);
      if (is_new && each->total_linked_bytes > most_bytes_kept) fs::remove(linked);
    }
  }
}

}  // namespace friends4::bench
