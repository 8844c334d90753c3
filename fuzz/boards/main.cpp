// friends4-fuzz: the engine's verbs, and what the puzzle adds to them.
#include <friends4/representation.hpp>

#include <fmt/ranges.h>

#include "boards.hpp"
#include "props/answers.hpp"
#include "props/checkout.hpp"

namespace friends4::fuzz {
namespace {

int fuzz_puzzle(Options options, const PuzzleOptions& puzzle) {
  for (const std::string& name : puzzle.solvers) find_representation(name);  // Throws if unknown.
  setenv("FRIENDS4_USING", fmt::format("{}", fmt::join(puzzle.solvers, " ")).c_str(), 1);
  if (!puzzle.solvers.empty() && options.targets.empty()) options.targets = {"solve"};
  return puzzle.solution.empty() ? fuzz_command(options) : fuzz_solution_command(options, puzzle);
}

// Adds the puzzle's options and the verb slowest, and hooks the puzzle's targets into the engine.
void plug_in(PuzzleOptions& puzzle, support::CommandLine& line, Options& options,
             support::CommandLine::Action& fuzz) {
  options.workspace.adapt = adapt_own_target;
  options.unchecked_sets = props::instruction_sets_besides;
  for (const std::string preset : {"fuzz", "threads", "coverage"})  // fuzz/build.sh reads these.
    setenv(("FRIENDS4_OPTION_" + preset).c_str(), props::kernel_macros_option(preset).c_str(), 1);
  fuzz = [&] { return fuzz_puzzle(options, puzzle); };

  support::Verb app = line.options().group("For the puzzle");
  app.option("--solution", puzzle.solution, "Fuzz this C++ file instead; it runs with your rights")
      .excludes("TARGET")
      .excludes("--since");
  app.option("--using", puzzle.solvers, "Only this representation or build; may be repeated")
      .one_value_at_a_time()
      .excludes("--solution");

  support::Verb slowest = line.add_verb(
      "slowest", "Search for the puzzle's boards that cost the most work, and time them",
      "auto --seconds 120", [&] { return slowest_command(puzzle); });
  slowest.option("NAME", puzzle.representation, "A representation or a build");
  slowest.option("--solution", puzzle.solution, "This C++ file instead; it runs with your rights");
  slowest.option("--size", puzzle.size, "ROWSxCOLUMNS").show_default();
  slowest.option("--seconds", puzzle.seconds, "To search for").show_default().between(0.001, 1e7);
  slowest.option("--out", puzzle.out, "The file for the boards").show_default();
  for (support::Verb verb : {app, slowest}) {
    verb.option("--solution-arg", puzzle.solution_arguments,
                "A flag or a further source for the compiler of --solution; may be repeated")
        .one_value_at_a_time();
  }
}

}  // namespace
}  // namespace friends4::fuzz

int main(int argc, char** argv) {
  namespace fuzz = friends4::fuzz;
  fuzz::PuzzleOptions puzzle;
  return fuzz::run_command_line(argc, argv, std::bind_front(fuzz::plug_in, std::ref(puzzle)));
}
