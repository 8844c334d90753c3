#include <sys/personality.h>

#include <algorithm>
#include <random>

#include "commands.hpp"
#include "core/support/process/cores.hpp"

namespace friends4::fuzz {
namespace {

// Removes libFuzzer's flags, which are the words like -NAME=VALUE after "--", and returns them.
Strings take_libfuzzer_flags(int& argc, char** argv) {
  const auto is_flag = [](std::string_view word) {
    return word.starts_with('-') && word.find('=') != std::string_view::npos;
  };
  char** const end = argv + argc;
  char** const dashes = std::find(argv, end, std::string_view("--"));
  char** const first_flag = std::stable_partition(dashes, end, std::not_fn(is_flag));
  char** const kept_end = first_flag == dashes + 1 ? dashes : first_flag;  // Drops a bare "--".
  argc = static_cast<int>(kept_end - argv);
  Strings flags(first_flag, end);
  constexpr std::string_view dictionary = "-dict=";
  for (std::string& flag : flags) {  // A target runs in its own folder, so it needs the full path.
    if (flag.starts_with(dictionary) && flag[dictionary.size()] != '/')
      flag.insert(dictionary.size(), fs::current_path() / "");
  }
  return flags;
}

void add_target_options(support::Verb app, Workspace& workspace) {
  Project& project = workspace.project;
  const auto list = [&](const char* flag, Recipe::List& values, const std::string& help) {
    app.option(flag, values, help + "; may be repeated").one_value_at_a_time();
  };
  FuzzSettings& settings = workspace.settings;
  app.option("--prebuilt", settings.prebuilt, "Take every libFuzzer executable in this folder");
  app.option("--build", project.build, "A command that builds them into $OUT, as for OSS-Fuzz");
  list("--target", project.targets, "Build this CMake target");
  list("--cmake-arg", project.cmake_arguments, "Configure with this too");
  app.option("--source", project.source, "The folder of the CMake project");
  app.option("--preset", project.preset, "Configure with this CMake preset");
  list("--keep", project.keep, "Bring these files, which git does not track, to every revision");
  list("--seeds", settings.seeds, "A folder of inputs to start from");
  app.option("--dict", settings.dict, "A libFuzzer dictionary");
  app.option("--state", settings.state,
             "The folder for corpora and findings; by default .fuzz in the project");
}

void add_campaign_options(support::Verb app, Options& options) {
  constexpr int highest_seed = 1'000'000'000;
  Campaign& campaign = options.campaign;
  campaign.jobs = static_cast<int>(support::usable_cores().size());
  campaign.seed = static_cast<int>(std::random_device()() % highest_seed + 1);
  app.option("TARGET", options.targets, "Only the executables of these names");
  app.option("--seconds", campaign.seconds, "Wall time for all targets together")
      .show_default()
      .between(0.001, 1e7);
  app.option("--since", options.since, "Exit 1 only for findings that this revision does not have");
  app.flag("--from-nothing", campaign.from_nothing,
           "Start with no seeds and no corpus, and keep none");
  app.flag("--keep-going", campaign.keep_going, "Fuzz on after a finding");
  app.option("--jobs", campaign.jobs, "Processes at a time; by default one for each core")
      .between(1, 1024);
  app.option("--seed", campaign.seed, "To repeat a run; by default a new one")
      .between(1, highest_seed);
  options.outputs.add_options(app, /*with_junit=*/true);
  app.group("Reports").option("--sarif", options.outputs.sarif,
                              "Write the findings as SARIF, for code scanning");
}

}  // namespace

int run_command_line(int argc, char** argv, const Plugin& plugin) {
  // Turns off address randomisation for the fuzzers, which inherit this. ThreadSanitizer before
  // LLVM 18 cannot start on a kernel that randomises 32 bits.
  personality(ADDR_NO_RANDOMIZE);
  Options options;
  options.workspace.libfuzzer_flags = take_libfuzzer_flags(argc, argv);
  support::CommandLine::Action fuzz = [&] { return fuzz_command(options); };
  support::CommandLine line("friends4 fuzz",
                            "Fuzzes a project's libFuzzer targets under sanitizers, and exits 1 on "
                            "a finding. Flags after -- go to libFuzzer.",
                            "--seconds 30 --since main -- -use_value_profile=1",
                            [&] { return fuzz(); });
  add_campaign_options(line.options(), options);
  add_target_options(line.shared_options("Targets, also for the verbs"), options.workspace);

  line.add_verb("init", "Find this repository's targets, and add them to friends4.json",
                "--seeds tests/data", [&] { return init_command(options); });
  Strings paths;
  support::Verb replay =
      line.add_verb("replay", "Run the targets on stored inputs", ".fuzz/findings",
                    [&] { return replay_command(options, paths); });
  replay.option("PATH", paths, "Reproducers, corpus files, or folders of them").required();
  options.outputs.add_options(replay, /*with_junit=*/true);
  line.add_verb("merge", "Fold other corpora into this one, and prune it", "downloads/corpus",
                [&] { return merge_command(options, paths); })
      .option("DIR", paths, "Corpora from other machines; with none it only prunes");
  bool seeds_only = false;
  support::Verb coverage =
      line.add_verb("coverage", "Show the lines and branches that the corpus reaches",
                    "--since main", [&] { return coverage_command(options, seeds_only); });
  coverage.flag("--seeds-only", seeds_only, "Leave out what fuzzing has added on this machine");
  coverage.option(
      "--since", options.since,
      "List the lines changed since this revision that no input reaches; exits 1 if any");
  std::string input;
  std::string good;
  std::string bad;
  support::Verb bisect =
      line.add_verb("bisect", "Find the commit at which an input starts to fail; exits 1 if found",
                    "crash-1 v1.0 HEAD", [&] { return bisect_command(options, input, good, bad); });
  bisect.option("INPUT", input, "A reproducer").required();
  bisect.option("GOOD", good, "A git revision on which it passes").required();
  bisect.option("BAD", bad, "A later one on which it fails; '.' is the working tree").required();
  for (const support::Verb verb : {coverage, bisect}) options.outputs.add_options(verb);
  plugin(line, options, fuzz);
  return line.run(argc, argv);
}

}  // namespace friends4::fuzz
