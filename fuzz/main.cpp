#include <friends4/representation.hpp>

#include <fmt/ranges.h>

#include "core/support/command_line.hpp"
#include "core/support/files.hpp"
#include "workspace.hpp"

namespace friends4::fuzz {
namespace {

int run(int argc, char** argv) {
  Workspace workspace;
  Campaign campaign;
  std::vector<std::string> solvers;
  std::string solution;
  support::CommandLine line(
      "friends4 fuzz", "Fuzzes with libFuzzer, ASan and UBSan. Running out of time is success.",
      "--seconds 30 solve", [&] {
        for (const std::string& name : solvers) find_representation(name);
        setenv("FRIENDS4_USING", fmt::format("{}", fmt::join(solvers, " ")).c_str(), 1);
        if (!solvers.empty() && campaign.targets.empty()) campaign.targets = {"solve"};
        support::require_safe_outputs({campaign.markdown_file}, {solution});
        return solution.empty() ? fuzz_command(workspace, campaign)
                                : fuzz_solution_command(solution, campaign);
      });
  support::Verb app = line.options();
  line.share_options_with_verbs();
  app.option("TARGET", campaign.targets, "The folders of fuzz/corpus name them; none is all");
  app.option("--solution", solution, "Fuzz this C++ file instead; it runs with your rights")
      .excludes("TARGET");
  app.option("--using", solvers, "Only this representation or build; may be repeated")
      .one_value_at_a_time()
      .excludes("--solution");
  app.option("--seconds", campaign.seconds, "Wall time for all targets together")
      .show_default()
      .between(0.001, 1e7);
  app.flag("--from-nothing", campaign.from_nothing,
           "Start with no seeds and no corpus, and keep none");
  app.option("--markdown", campaign.markdown_file, "Also write a job summary to this file");
  app.option("--state", workspace.state,
             "The folder for corpora and findings; by default .fuzz in the checkout");
  app.option("--prebuilt", workspace.prebuilt,
             "A folder of fuzz-TARGET programs to use without building");

  std::vector<std::string> paths;
  line.add_verb("replay", "Run the targets on stored inputs", ".fuzz/findings/solve-1798185600000",
                [&] { return replay_command(workspace, paths); })
      .option("FILE", paths, "Reproducers or corpus files")
      .required();
  line.add_verb("merge", "Fold other corpora into this one, and prune it", "downloads/corpus",
                [&] { return merge_command(workspace, paths); })
      .option("DIR", paths, "Corpora from other machines; with none it only prunes");
  bool seeds_only = false;
  line.add_verb("coverage", "Show the library's lines that the corpus reaches", "--seeds-only",
                [&] { return coverage_command(workspace, seeds_only); })
      .flag("--seeds-only", seeds_only, "Leave out what fuzzing has added on this machine");
  SlowestOptions slow;
  support::Verb slowest =
      line.add_verb("slowest", "Search for the boards that cost the most work, and time them",
                    "auto --seconds 120", [&] { return slowest_command(slow); });
  slowest.option("NAME", slow.name, "A representation or a build");
  slowest.option("--solution", slow.solution, "This C++ file instead; it runs with your rights");
  slowest.option("--size", slow.size, "ROWSxCOLUMNS").show_default();
  slowest.option("--seconds", slow.seconds, "To search for").show_default().between(0.001, 1e7);
  slowest.option("--out", slow.out, "The file for the boards").show_default();
  return line.run(argc, argv);
}

}  // namespace
}  // namespace friends4::fuzz

int main(int argc, char** argv) { return friends4::fuzz::run(argc, argv); }
