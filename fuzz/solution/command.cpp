// friends4 fuzz --solution
#include <fmt/format.h>

#include <cmath>

#include "commands.hpp"
#include "hard_boards.hpp"
#include "laws.hpp"
#include "libfuzzer_log.hpp"
#include "programs/errors.hpp"
#include "programs/installation.hpp"
#include "programs/solution/cpp_build.hpp"
#include "programs/solution/solution.hpp"
#include "programs/terminal.hpp"
#include "solution/contest_bytes.hpp"

namespace friends4::fuzz {
namespace {

using programs::data_file;

// Only the user's code gets coverage counters, so that it alone guides the search.
void build_fuzzer(const programs::SourceFile& source, const std::string& clang,
                  const programs::ScratchFolder& scratch) {
  std::vector<std::string> compile = programs::checking_flags();
  compile.insert(compile.begin(), {clang, "-fsanitize=fuzzer"});
  programs::output_of({.arguments = {clang, "-std=c++20", "-O2", "-c", data_file("driver.cpp"),
                                     data_file("model.cpp")},
                       .directory = scratch.path()});
  programs::build_cpp(source, compile, scratch / "fuzzer",
                      {scratch / "driver.o", scratch / "model.o"});
}

void write_seeds(const std::filesystem::path& corpus) {
  constexpr int seed_count = 100;
  std::filesystem::create_directory(corpus);
  for (int seed = 0; seed < seed_count; ++seed) {
    programs::write_file(
        corpus / std::to_string(seed),
        encode_contest_rows(props::hard_board(seed, props::Limits::contest).to_rows()));
  }
}

}  // namespace

int fuzz_solution_command(const std::string& file, double seconds) {
  const programs::SourceFile source = programs::read_source_file(file);
  const std::string clang = programs::require_program({"clang++"}, "clang libclang-rt-dev llvm");
  const programs::ScratchFolder scratch;
  build_fuzzer(source, clang, scratch);
  write_seeds(scratch / "corpus");

  programs::note(fmt::format("Fuzzing {} for {:g} s", programs::printable(file), seconds));
  const programs::Exit exit = programs::run(
      {.arguments = {scratch / "fuzzer",
                     fmt::format("-max_total_time={}", std::max(std::lround(seconds) - 1, 1L)),
                     "-timeout=10", "-max_len=904", "-close_fd_mask=3", "-print_final_stats=1",
                     "-print_funcs=0", "corpus"},
       // Freed memory that ASan holds back would make each fork slower.
       .environment = {{"ASAN_OPTIONS",
                        "detect_leaks=0:symbolize=0:quarantine_size_mb=1:malloc_context_size=0"}},
       .directory = scratch.path(),
       .memory_limit = 2 * programs::solution_memory_limit},
      programs::Seconds(seconds) + programs::tool_timeout);
  const Status status = read_status(exit.err);
  programs::write_stdout(status_line(programs::printable(file), status,
                                     files_in(scratch / "corpus").size(), exit.succeeded()));
  if (exit.succeeded()) return programs::exit_ok;
  if (!std::filesystem::exists(scratch / "latest")) {
    throw std::runtime_error(fmt::format("{} {} as it was loaded", file, exit.describe()));
  }

  // The properties shrink the board and explain it.
  const std::string board =
      props::one_line(decode_contest_rows(programs::read_file(scratch / "latest")));
  const programs::Exit report = programs::run(
      {{programs::program_folder() / "friends4-props", "--solution=" + file, "--board", board},
       {{"CXX", clang}}});
  programs::write_stdout(
      report.code == programs::exit_finding
          ? "\n" + report.out
          : fmt::format("\nIt failed on {}, but not when that board was run again.\n{}", board,
                        read_failure(exit.err)));
  return programs::exit_finding;
}

}  // namespace friends4::fuzz
