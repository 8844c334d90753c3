// friends4-fuzz: the engine's verbs, and what the puzzle adds to them.
#include <friends4/representation.hpp>

#include <fmt/ranges.h>

#include "boards.hpp"
#include "props/answers.hpp"
#include "props/checkout.hpp"

namespace friends4::fuzz {
namespace {

class PuzzlePlugin {
 public:
  void plug_into(support::CommandLine& line, Options& options, support::CommandLine::Action& fuzz) {
    options.workspace.adapt = adapt_own_target;
    options.builds_besides = [](const auto& ran) { return props::instruction_sets_besides(ran); };
    // For fuzz/build.sh.
    for (const std::string preset : {"fuzz", "threads", "coverage"})
      setenv(("FRIENDS4_OPTION_" + preset).c_str(), props::builds_option(preset).c_str(), 1);
    fuzz = [&] { return fuzz_puzzle(options); };

    support::Verb app = line.options().group("For the puzzle");
    app.option("--solution", solution_, "Fuzz this C++ file instead; it runs with your rights")
        .excludes("TARGET")
        .excludes("--since");
    app.option("--solution-arg", solution_arguments_,
               "A flag or a further source for its compiler; may be repeated")
        .one_value_at_a_time();
    app.option("--using", solvers_, "Only this representation or build; may be repeated")
        .one_value_at_a_time()
        .excludes("--solution");

    support::Verb slowest = line.add_verb(
        "slowest", "Search for the puzzle's boards that cost the most work, and time them",
        "auto --seconds 120", [&] { return slowest_command(slow_, solution_arguments_); });
    slowest.option("NAME", slow_.name, "A representation or a build");
    slowest.option("--solution", slow_.solution, "This C++ file instead; it runs with your rights");
    slowest.option("--size", slow_.size, "ROWSxCOLUMNS").show_default();
    slowest.option("--seconds", slow_.seconds, "To search for").show_default().between(0.001, 1e7);
    slowest.option("--out", slow_.out, "The file for the boards").show_default();
  }

 private:
  int fuzz_puzzle(Options options) const {
    for (const std::string& name : solvers_) find_representation(name);
    setenv("FRIENDS4_USING", fmt::format("{}", fmt::join(solvers_, " ")).c_str(), 1);
    if (!solvers_.empty() && options.targets.empty()) options.targets = {"solve"};
    if (solution_.empty()) return fuzz_command(options);
    std::vector<std::string> inputs = solution_arguments_;
    inputs.push_back(solution_);
    options.outputs.claim(inputs);
    return fuzz_solution_command(options, props::read_source_file(solution_, solution_arguments_));
  }

  std::vector<std::string> solvers_;
  std::string solution_;
  std::vector<std::string> solution_arguments_;
  SlowestOptions slow_;
};

}  // namespace
}  // namespace friends4::fuzz

int main(int argc, char** argv) {
  friends4::fuzz::PuzzlePlugin puzzle;
  return friends4::fuzz::run_command_line(argc, argv,
                                          [&](auto&... all) { puzzle.plug_into(all...); });
}
