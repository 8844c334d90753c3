#include <friends4/friends4.hpp>

#include <fmt/format.h>

#include "boards.hpp"
#include "core/support/installation.hpp"
#include "core/support/terminal.hpp"
#include "fuzz/boards/board_bytes.hpp"
#include "props/checkout.hpp"
#include "props/solution/cpp_build.hpp"
#include "props/solution/solution.hpp"

namespace friends4::fuzz {
namespace {

// Builds the library with counters of basic blocks, and wraps a representation as a user's
// solution, so that one driver serves both. Appends what the wrapper needs to `build_flags`.
props::SourceFile build_as_solution(const Representation& representation, Strings& build_flags) {
  const fs::path root = props::checkout("counting");
  support::output_of(
      {{"cmake", "--preset", "counted", props::kernel_macros_option("counted")}, {}, root});
  support::output_of(
      {{"cmake", "--build", "build/counted", "--target", "friends4_core"}, {}, root});
  build_flags.insert(build_flags.end(), {"-std=c++20", "-I", root / "core/include",
                                         root / "build/counted/core/libfriends4.a", "-lhwy"});
  return {.name = representation.name,
          .text = fmt::format(R"(#include <friends4/friends4.hpp>
int solution(int, int, const std::vector<std::string>& rows) {{
  static const auto& chosen = friends4::find_representation("{}");
  return friends4::solve(friends4::Board::from_rows(rows), chosen).removed;
}})",
                              representation.name)};
}

// Has `friends4 bench` time the saved boards beside the usual workloads, and prints its table.
void print_timings(const PuzzleOptions& options, Size size, const props::SourceFile& source) {
  const bool is_solution = !options.solution.empty();
  support::Command timing{{support::program_folder() / "friends4-bench", "--boards=" + options.out,
                           "--size", to_text(size), "--seconds", "0.5", "--using",
                           is_solution ? "auto" : options.representation}};
  for (const Workload& workload : default_workloads())
    timing.arguments.push_back("--workload=" + workload.name());
  if (is_solution) timing.arguments.push_back("--solution=" + options.solution);
  for (const std::string& argument : source.arguments)
    timing.arguments.push_back("--solution-arg=" + argument);
  const std::string report = support::output_of(timing);
  support::write_stdout(report.substr(0, report.rfind("\n\n") + 1));  // This omits the conclusion.
}

}  // namespace

int slowest_command(const PuzzleOptions& options) {
  const std::string& name = options.representation;
  const bool is_solution = !options.solution.empty();
  if (is_solution == !name.empty())
    throw std::invalid_argument("name either a representation or a --solution");
  support::require_safe_outputs({options.out}, {options.solution});
  const Size size = parse_size(options.size);
  const bool fits = is_solution ? props::is_contest_board(Workload("deep").board(size, 1))
                                : find_representation(name).fits(size);
  if (!fits || size.area() > most_cells)
    throw std::invalid_argument(
        fmt::format("--size: at most {} cells, within the limits of what is searched", most_cells));

  const std::string clang = support::require_program({"clang++"}, "clang");
  support::note("Building with counters");
  const support::ScratchFolder scratch;
  support::output_of({{clang, "-std=c++20", "-O2", "-c", support::data_file("slowest_driver.cpp"),
                       "-o", scratch / "driver.o"}});
  Strings build_flags{scratch / "driver.o"};
  props::SourceFile source =
      is_solution ? props::read_source_file(options.solution, options.solution_arguments)
                  : build_as_solution(find_representation(name), build_flags);
  source.compiler = clang;
  props::build_cpp(source,
                   {"-O1", "-fsanitize-coverage=trace-pc,no-prune", "-fno-sanitize-link-runtime"},
                   scratch / "search", build_flags);

  support::note(fmt::format("Searching for {:g} s", options.seconds));
  support::Process search(  // The shell discards what the solution prints.
      {.arguments = {"sh", "-c", R"(exec "$@" >/dev/null)", "sh", scratch / "search",
                     std::to_string(size.rows), std::to_string(size.columns),
                     std::to_string(options.seconds)},
       .memory_limit = props::solution_memory_limit});
  std::string boards;
  while (const auto line = search.receive(support::Seconds(options.seconds + 60)))
    boards += to_text(parse_boards(*line).at(0)) + '\n';
  if (const support::Exit exit = search.finish(support::Seconds(0)); !exit.succeeded())
    throw support::Finding(fmt::format("the search {}; 'fuzz' finds such faults", exit.describe()));
  support::write_file(options.out, boards);
  support::note(fmt::format("Saved the slowest boards in {}", options.out));
  print_timings(options, size, source);
  return support::exit_ok;
}

}  // namespace friends4::fuzz
