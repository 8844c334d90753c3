// friends4 fuzz --solution
#include <fmt/core.h>

#include "core/support/installation.hpp"
#include "core/support/terminal.hpp"
#include "fuzz/workspace.hpp"
#include "props/solution/check.hpp"

namespace friends4::fuzz {
namespace {

using support::data_file;

// Only the user's code gets coverage counters, so that it alone guides the search.
void build_fuzzer(const props::SourceFile& source, const support::ScratchFolder& scratch) {
  std::vector<std::string> compile = props::checking_flags();
  compile.emplace_back("-fsanitize=fuzzer");
  support::output_of({.arguments = {source.compiler, "-std=c++20", "-O2", "-c",
                                    data_file("driver.cpp"), data_file("model.cpp")},
                      .directory = scratch.path()});
  props::build_cpp(source, compile, scratch / "fuzzer",
                   {scratch / "driver.o", scratch / "model.o"});
}

support::Exit run_fuzzer(const Target& target, const support::ScratchFolder& scratch,
                         double seconds, bool fresh) {
  constexpr std::size_t longest_board = 30 * 31;
  support::Command command = target.fuzzing(seconds, longest_board);
  command.arguments.emplace_back("-close_fd_mask=3");
  // Freed memory that ASan holds back would make each fork slower.
  command.environment["ASAN_OPTIONS"] += ":detect_leaks=0:symbolize=0:quarantine_size_mb=1";
  if (fresh) command.environment["FRIENDS4_FRESH"] = "1";
  command.directory = scratch.path();
  command.memory_limit = 2 * props::solution_memory_limit;
  support::Process fuzzer(command);
  // The driver answers only to say that the machine has failed.
  if (const auto error = fuzzer.receive(support::Seconds(seconds) + support::tool_timeout))
    throw std::runtime_error(*error);
  return fuzzer.finish(support::Seconds(0));
}

// libFuzzer prints its figures at any end but a call of _exit.
bool ran_to_the_end(const support::Exit& exit) {
  return exit.succeeded() && read_status(exit.err).runs > 0;
}

}  // namespace

int fuzz_solution_command(const std::string& file, const Campaign& campaign) {
  props::SourceFile source = props::read_source_file(file);
  source.compiler = support::require_program({"clang++"}, "clang libclang-rt-dev llvm");
  const support::ScratchFolder scratch;
  build_fuzzer(source, scratch);
  const Target target{file, scratch / "fuzzer", scratch / "corpus", scratch / "corpus"};
  std::filesystem::create_directory(target.corpus);
  for (int seed = 0; seed < 100 && !campaign.from_nothing; ++seed)
    support::write_file(target.corpus / std::to_string(seed),
                        to_text(props::hard_board(seed, props::Limits::contest)));

  support::note(fmt::format("Fuzzing {} for {:g} s", file, campaign.seconds));
  // Many inputs in one process are far quicker. But what fails there may only have met old globals,
  // so unless it fails alone too, the search goes on with a fresh process for each.
  const auto start = support::Clock::now();
  const auto fails_alone = [&] {
    if (!std::filesystem::exists(scratch / "latest")) return false;
    return !support::run({.arguments = target.command({"latest"}).arguments,
                          .environment = {{"FRIENDS4_FRESH", "1"},
                                          {"ASAN_OPTIONS", "detect_leaks=0:symbolize=0"}},
                          .directory = scratch.path(),
                          .memory_limit = 2 * props::solution_memory_limit})
                .succeeded();
  };
  support::Exit exit = run_fuzzer(target, scratch, campaign.seconds, /*fresh=*/false);
  if (!ran_to_the_end(exit) && !fails_alone()) {
    const support::Seconds spent = support::Clock::now() - start;
    exit = run_fuzzer(target, scratch, campaign.seconds - spent.count(), /*fresh=*/true);
  }
  if (ran_to_the_end(exit))
    return conclude(campaign, status_text(target, read_status(exit.err), ""), false);
  if (!std::filesystem::exists(scratch / "latest"))
    throw std::runtime_error(fmt::format("{} {} as it was loaded", file, exit.describe()));

  // The properties shrink the board and explain it.
  const Board board = parse_boards(support::read_file(scratch / "latest")).at(0);
  const props::Report report = props::check_solution(source, {.only_board = board});
  const std::string finding =
      report.failure ? "\n" + report.text
                     : fmt::format("\nIt failed on {}, but not when that board was run again.\n{}",
                                   props::one_line(board.to_rows()), read_failure(exit.err));
  return conclude(campaign, status_text(target, read_status(exit.err), finding), true);
}

}  // namespace friends4::fuzz
