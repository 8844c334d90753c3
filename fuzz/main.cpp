#include <friends4/representation.hpp>

#include <fmt/ranges.h>
#include <sys/personality.h>

#include <random>

#include "commands.hpp"
#include "core/support/command_line.hpp"
#include "core/support/process/cores.hpp"
#include "core/support/terminal.hpp"

namespace friends4::fuzz {
namespace {

// Takes away what looks like a flag of libFuzzer's after "--". Anything else there stays a name.
std::vector<std::string> take_libfuzzer_flags(int& argc, char** argv) {
  char** const end = argv + argc;
  char** const dashes = std::find(argv, end, std::string_view("--"));
  char** const flags = std::stable_partition(dashes, end, [](std::string_view word) {
    return !word.starts_with('-') || word.find('=') == std::string_view::npos;
  });
  argc = static_cast<int>((flags == dashes + 1 ? dashes : flags) - argv);
  return {flags, end};
}

int run(int argc, char** argv) {
  // ThreadSanitizer before LLVM 18 cannot start where addresses have 32 random bits. Children
  // inherit this.
  personality(ADDR_NO_RANDOMIZE);
  constexpr int highest_seed = 1'000'000'000;
  Workspace workspace;
  workspace.flags = take_libfuzzer_flags(argc, argv);
  Campaign campaign;
  campaign.jobs = static_cast<int>(support::usable_cores().size());
  campaign.seed = static_cast<int>(std::random_device()() % highest_seed + 1);
  std::vector<std::string> targets;
  std::vector<std::string> solvers;
  std::string solution;
  std::vector<std::string> solution_arguments;
  const auto fuzz = [&] {
    for (const std::string& name : solvers) find_representation(name);
    setenv("FRIENDS4_USING", fmt::format("{}", fmt::join(solvers, " ")).c_str(), 1);
    if (!solvers.empty() && targets.empty()) targets = {"solve"};
    campaign.outputs.claim({solution});
    support::note(fmt::format("The seed is {}", campaign.seed));
    return solution.empty()
               ? fuzz_command(workspace, targets, campaign)
               : fuzz_solution_command(
                     workspace, props::read_source_file(solution, solution_arguments), campaign);
  };
  support::CommandLine line("friends4 fuzz",
                            "Fuzzes with libFuzzer and the sanitizers. Running out of time is "
                            "success. Flags after -- go to libFuzzer.",
                            "--seconds 30 solve -- -use_value_profile=1", fuzz);
  support::Verb app = line.options();
  line.share_options_with_verbs();
  app.option("TARGET", targets, "The files of fuzz/targets name them; none is all");
  app.option("--solution", solution, "Fuzz this C++ file instead; it runs with your rights")
      .excludes("TARGET");
  app.option("--solution-arg", solution_arguments,
             "A flag or a further source for its compiler; may be repeated")
      .one_value_at_a_time();
  app.option("--using", solvers, "Only this representation or build; may be repeated")
      .one_value_at_a_time()
      .excludes("--solution");
  app.option("--seconds", campaign.seconds, "Wall time for all targets together")
      .show_default()
      .between(0.001, 1e7);
  app.flag("--from-nothing", campaign.from_nothing,
           "Start with no seeds and no corpus, and keep none");
  app.flag("--keep-going", campaign.keep_going, "Fuzz on after a finding");
  app.option("--jobs", campaign.jobs, "Processes at a time; by default one for each core")
      .between(1, 1024);
  app.option("--seed", campaign.seed, "To repeat a run; by default a new one")
      .between(1, highest_seed);
  campaign.outputs.add_options(app, /*with_junit=*/true);
  app.option("--state", workspace.state,
             "The folder for corpora and findings; by default .fuzz in the checkout");
  app.option("--prebuilt", workspace.prebuilt,
             "A folder of fuzz-TARGET programs to use without building");

  std::vector<std::string> paths;
  line.add_verb("replay", "Run the targets on stored inputs", ".fuzz/findings",
                [&] { return replay_command(workspace, paths); })
      .option("PATH", paths, "Reproducers, corpus files, or folders of them")
      .required();
  line.add_verb("merge", "Fold other corpora into this one, and prune it", "downloads/corpus",
                [&] { return merge_command(workspace, paths); })
      .option("DIR", paths, "Corpora from other machines; with none it only prunes");
  CoverageOptions counting;
  support::Verb coverage = line.add_verb(
      "coverage", "Show the library's lines and branches that the corpus reaches", "--since main",
      [&] { return coverage_command(workspace, counting, campaign.outputs); });
  coverage.flag("--seeds-only", counting.seeds_only,
                "Leave out what fuzzing has added on this machine");
  coverage.option(
      "--since", counting.since,
      "List the lines changed since this revision that no input reaches; exits 1 if any");
  campaign.outputs.add_options(coverage);
  SlowestOptions slow;
  support::Verb slowest = line.add_verb(
      "slowest", "Search for the boards that cost the most work, and time them",
      "auto --seconds 120", [&] { return slowest_command(slow, solution_arguments); });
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
