#include <friends4/friends4.hpp>

#include <fmt/format.h>

#include "boards.hpp"
#include "core/cli/drawing.hpp"
#include "core/support/installation.hpp"
#include "core/support/mapped.hpp"
#include "core/support/terminal.hpp"
#include "props/checkout.hpp"
#include "props/shrinking.hpp"
#include "props/solution/check.hpp"
#include "props/solution/cpp_build.hpp"

namespace friends4::fuzz {
namespace {

using support::data_file;

// Builds scratch/fuzzer. Only the user's code is instrumented, so only it guides the search.
void build_fuzzer(const props::SourceFile& source, const Strings& libfuzzer_flags,
                  const support::ScratchFolder& scratch) {
  Strings compile = props::sanitizer_flags();
  compile.emplace_back("-fsanitize=fuzzer");
  // Tracing comparisons would take most of the time. Our mutator ignores them.
  if (std::ranges::count(libfuzzer_flags, "-use_value_profile=1") == 0)
    compile.emplace_back("-fno-sanitize-coverage=trace-cmp");
  support::output_of(
      {.arguments = {source.compiler, "-std=c++20", "-O2", "-c", data_file("driver.cpp"),
                     data_file("libfuzzer_entry.cpp"), data_file("model.cpp")},
       .directory = scratch.path()});
  props::build_cpp(source, compile, scratch / "fuzzer",
                   {scratch / "driver.o", scratch / "libfuzzer_entry.o", scratch / "model.o"});
}

// Reads an input as driver.cpp does: a row on each line, or a 2x2 board if it has under two bytes.
Board parse_input(const std::string& input) {
  return parse_boards(input.size() < 2 ? "AA\nAA" : input).at(0);
}

Strings simpler_texts(const std::string& input) {
  return mapped(props::simpler_boards(parse_input(input), /*shortest_side=*/2),
                [](const Board& board) { return to_text(board); });
}

// Returns whether the input is a board within the contest's limits, exactly as we would write it.
bool is_contest_text(const std::string& input) try {
  const Board board = parse_input(input);
  return input.size() < 2 || (props::is_contest_board(board) && to_text(board) == input);
} catch (const std::exception&) {
  return false;
}

// Returns the report of `props --solution` on the board, which explains more than the fuzzer's. If
// the board passes there, as it may with another build and other limits, returns the fuzzer's.
std::string explain_board(const props::SourceFile& solution, const std::string& input,
                          const std::string& report) {
  const props::Report check = props::check_solution(solution, {.only_board = parse_input(input)});
  if (check.failure) return check.document.text();
  return fmt::format("{}\nThe board:\n\n{}\nReplay it by fuzzing again.\n", report,
                     cli::draw_board(parse_input(input)));
}

// Fills the empty cells with Y and Z in turn, as in a `deep` board, so that they form no square.
Board without_empty_cells(const Board& board) {
  constexpr Cell y = 'Y' - 'A';
  std::vector<Cell> cells(board.cells().begin(), board.cells().end());
  for (std::size_t index = 0; index < cells.size(); ++index) {
    if (cells[index] == empty_cell) cells[index] = index > 0 && cells[index - 1] == y ? y + 1 : y;
  }
  return Board::from_cells(board.size(), cells);
}

// Writes a deep board for each number of rounds, since mutation rarely builds a long cascade.
void write_seeds(const fs::path& folder, bool with_hard_boards) {
  fs::create_directory(folder);
  const Board deep = Workload("deep").board({30, 30}, 1);
  for (int played = 0; played < deep_rounds(deep.size()); ++played)
    support::write_file(folder / fmt::format("deep-{}", played),
                        to_text(without_empty_cells(play(deep, played).board)));
  for (int seed = 0; seed < 100 && with_hard_boards; ++seed)
    support::write_file(folder / std::to_string(seed),
                        to_text(props::hard_board(seed, props::Limits::contest)));
}

}  // namespace

int fuzz_solution_command(const Options& options, const PuzzleOptions& puzzle) {
  Strings inputs = puzzle.solution_arguments;
  inputs.push_back(puzzle.solution);
  options.outputs.claim(inputs);
  props::SourceFile source = props::read_source_file(puzzle.solution, puzzle.solution_arguments);
  Workspace workspace = options.workspace;
  workspace.project.repository = props::find_checkout().value_or(fs::current_path());
  source.compiler = support::require_program({"clang++"}, "clang libclang-rt-dev llvm");
  const support::ScratchFolder scratch;
  build_fuzzer(source, workspace.libfuzzer_flags, scratch);
  write_seeds(scratch / "seeds", /*with_hard_boards=*/!options.campaign.from_nothing);

  // Leaks are allowed in the contest. A larger quarantine of freed memory would slow each fork.
  support::Command command{.arguments = {scratch / "fuzzer", "-close_fd_mask=3"},
                           .environment = {{"ASAN_OPTIONS", "detect_leaks=0:quarantine_size_mb=1"}},
                           .directory = scratch.path(),
                           .memory_limit = 2 * props::solution_memory_limit};
  std::ranges::copy(workspace.libfuzzer_flags, back_inserter(command.arguments));
  const std::string name = "solution-" + fs::path(source.name).stem().string();
  const InputFormat format{simpler_texts, std::bind_front(explain_board, source), is_contest_text};
  const Fuzzer fuzzer{.name = name,
                      .base_command = command,
                      .flags = {"-entropic=0"},
                      .seeds = {scratch / "seeds"},
                      .corpus = workspace.state_folder() / "corpus" / name,
                      .title = source.name,
                      .format = format,
                      .default_max_length = 2048,
                      .has_generated_seeds = true,
                      .replay_variables = {{"FRIENDS4_FRESH", "/dev/null"}},
                      .isolation_variable = "FRIENDS4_FRESH"};
  fuzzer.require_it_starts();
  support::note(fmt::format("Fuzzing {} for {:g} s", source.name, options.campaign.seconds));
  return run_campaign(options, workspace, {fuzzer});
}

}  // namespace friends4::fuzz
