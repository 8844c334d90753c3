// friends4 fuzz --solution
#include <fmt/format.h>

#include <cmath>

#include "contest_bytes.hpp"
#include "core/support/ending.hpp"
#include "core/support/installation.hpp"
#include "core/support/quoting.hpp"
#include "core/support/terminal.hpp"
#include "fuzz/libfuzzer_log.hpp"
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

void write_seeds(const std::filesystem::path& corpus) {
  constexpr int seed_count = 100;
  for (int seed = 0; seed < seed_count; ++seed) {
    support::write_file(
        corpus / std::to_string(seed),
        encode_contest_rows(props::hard_board(seed, props::Limits::contest).to_rows()));
  }
}

}  // namespace

int fuzz_solution_command(const std::string& file, const Campaign& campaign) {
  const double seconds = campaign.seconds;
  props::SourceFile source = props::read_source_file(file);
  source.compiler = support::require_program({"clang++"}, "clang libclang-rt-dev llvm");
  const support::ScratchFolder scratch;
  build_fuzzer(source, scratch);
  std::filesystem::create_directory(scratch / "corpus");
  if (!campaign.from_nothing) write_seeds(scratch / "corpus");

  support::note(fmt::format("Fuzzing {} for {:g} s", support::printable(file), seconds));
  support::Process fuzzer(
      {.arguments = {scratch / "fuzzer",
                     fmt::format("-max_total_time={}", std::max(std::lround(seconds) - 1, 1L)),
                     "-timeout=10", "-entropic=0", "-max_len=904", "-close_fd_mask=3",
                     "-print_final_stats=1", "-print_funcs=0", "corpus"},
       // Freed memory that ASan holds back would make each fork slower.
       .environment = {{"ASAN_OPTIONS",
                        "detect_leaks=0:symbolize=0:quarantine_size_mb=1:malloc_context_size=0"}},
       .directory = scratch.path(),
       .memory_limit = 2 * props::solution_memory_limit});
  // The driver answers only to say that the machine has failed.
  if (const auto error = fuzzer.receive(support::Seconds(seconds) + support::tool_timeout))
    throw std::runtime_error(*error);
  const support::Exit exit = fuzzer.finish(support::Seconds(0));
  const Status status = read_status(exit.err);
  const std::string line = status_line(support::printable(file), status,
                                       files_in(scratch / "corpus").size(), exit.succeeded());
  if (exit.succeeded()) return conclude(campaign, line, false);
  if (!std::filesystem::exists(scratch / "latest")) {
    throw std::runtime_error(fmt::format("{} {} as it was loaded", file, exit.describe()));
  }

  // The properties shrink the board and explain it.
  const std::vector<std::string> rows = decode_contest_rows(support::read_file(scratch / "latest"));
  const props::Report report =
      props::check_solution(source, {.only_board = Board::from_rows(rows)});
  const std::string finding =
      report.failure ? "\n" + report.text
                     : fmt::format("\nIt failed on {}, but not when that board was run again.\n{}",
                                   props::one_line(rows), read_failure(exit.err));
  return conclude(campaign, line + finding, true);
}

}  // namespace friends4::fuzz
