// friends4 fuzz --solution
#include <friends4/friends4.hpp>

#include <fmt/format.h>

#include "boards.hpp"
#include "core/support/installation.hpp"
#include "core/support/terminal.hpp"
#include "props/checkout.hpp"
#include "props/solution/check.hpp"
#include "props/solution/cpp_build.hpp"

namespace friends4::fuzz {
namespace {

using support::data_file;

// Only the user's code gets coverage counters, so that ours does not guide the search.
void build_fuzzer(const props::SourceFile& source, const support::ScratchFolder& scratch) {
  std::vector<std::string> compile = props::checking_flags();
  compile.emplace_back("-fsanitize=fuzzer");
  support::output_of(
      {.arguments = {source.compiler, "-std=c++20", "-O2", "-c", data_file("driver.cpp"),
                     data_file("libfuzzer_entry.cpp"), data_file("model.cpp")},
       .directory = scratch.path()});
  props::build_cpp(source, compile, scratch / "fuzzer",
                   {scratch / "driver.o", scratch / "libfuzzer_entry.o", scratch / "model.o"});
}

// With Y and Z in turn, as a `deep` board has them, so that no square comes of it.
Board filled_up(const Board& board) {
  constexpr Cell y = colour_count - 2;
  std::vector<Cell> cells(board.cells().begin(), board.cells().end());
  for (std::size_t index = 0; index < cells.size(); ++index) {
    if (cells[index] == empty_cell) cells[index] = index > 0 && cells[index - 1] == y ? y + 1 : y;
  }
  return Board::from_cells(board.size(), cells);
}

// No small change builds a long cascade, so there is a board for each number of rounds.
void write_seeds(const std::filesystem::path& folder, bool with_hard_boards) {
  std::filesystem::create_directory(folder);
  const Board deep = Workload("deep").board({30, 30}, 1);
  for (int played = 0; played < deep_rounds(deep.size()); ++played)
    support::write_file(folder / fmt::format("deep-{}", played),
                        to_text(filled_up(play(deep, played).board)));
  for (int seed = 0; seed < 100 && with_hard_boards; ++seed)
    support::write_file(folder / std::to_string(seed),
                        to_text(props::hard_board(seed, props::Limits::contest)));
}

}  // namespace

int fuzz_solution_command(const Options& options, props::SourceFile source) {
  Workspace workspace = options.workspace;
  workspace.state = workspace.settings.state.empty()
                        ? props::find_checkout().value_or(std::filesystem::current_path()) / ".fuzz"
                        : std::filesystem::absolute(workspace.settings.state);
  source.compiler = support::require_program({"clang++"}, "clang libclang-rt-dev llvm");
  const support::ScratchFolder scratch;
  build_fuzzer(source, scratch);
  write_seeds(scratch / "seeds", !options.campaign.from_nothing);

  // Freed memory that ASan holds back would make each fork slower. The judge allows leaks.
  support::Command start{.arguments = {scratch / "fuzzer", "-close_fd_mask=3"},
                         .environment = {{"ASAN_OPTIONS", "detect_leaks=0:quarantine_size_mb=1"}},
                         .directory = scratch.path(),
                         .memory_limit = 2 * props::solution_memory_limit};
  start.arguments.insert(start.arguments.end(), workspace.flags.begin(), workspace.flags.end());
  const std::string name = "solution-" + std::filesystem::path(source.name).stem().string();
  const Fuzzer fuzzer{.name = name,
                      .start = start,
                      .flags = {"-entropic=0"},
                      .seeds = {scratch / "seeds"},
                      .corpus = workspace.state / "corpus" / name,
                      .title = source.name,
                      .format = solution_format(source),
                      .usual_length = 2048,
                      .has_generated_seeds = true,
                      .isolation_variable = "FRIENDS4_FRESH"};
  fuzzer.probe();
  support::note(fmt::format("Fuzzing {} for {:g} s", source.name, options.campaign.seconds));
  return run_campaign(options, workspace, {fuzzer});
}

}  // namespace friends4::fuzz
