#include <unistd.h>

#include <algorithm>

#include "bench/report/library_variables.hpp"
#include "core/support/command_line.hpp"
#include "core/support/files.hpp"
#include "options.hpp"

namespace friends4::bench {
namespace {

constexpr std::pair<const char*, const char*> regression_verbs[]{
    {"init", "Find a repository's benchmarks, and write friends4.json"},
    {"compare", "Tell whether NEW is slower than OLD"},
    {"rank", "Rank any program's benchmarks, or several sides, and pick one"},
    {"explain", "Show the functions and lines that got slower or faster"},
    {"bisect", "Find the commit that made a benchmark slower"},
    {"history", "Show the steps and the drift in a range of commits"},
    {"calibrate", "Show how small a slowdown this machine can detect"}};

void add_pick_options(support::Verb app, PickOptions& options) {
  app.option("--workload", options.boards.workloads,
             "random-K, random-LETTERS, deep, or a range such as random-2..26; may be repeated");
  app.option("--size", options.boards.sizes,
             "ROWSxCOLUMNS, 30x30 by default, or a range such as 8x8..128x128; may be repeated");
  app.option("--boards", options.boards.file,
             "Rank on the boards in this file, alone or beside --workload");
  app.option("--solution", options.solutions,
             "Also rank this C++ file, which runs with your rights; may be repeated");
  app.option("--solution-arg", options.solution_arguments,
             "A flag or a further source for the solutions' compiler; may be repeated");
  app.option("--solution-limit", options.solution_limit, "The largest board that they take")
      .show_default();
  app.option("--using", options.solvers, "Only this representation or build; may be repeated");
  app.flag("--builds", options.builds, "Rank every build, such as simd@AVX2");
  app.option("--cpu", options.cpu, "Use no instructions beyond this build, such as AVX2");
  app.option("--by", options.by, "What to pick by; memory is the peak heap")
      .show_default()
      .one_of({"mean", "p99", "memory"});
  app.option("--from", options.from, "What the clock starts from; --solution implies rows")
      .show_default()
      .one_of({"board", "rows"});
  app.option("--seed", options.seed, "Of the boards").show_default();
  app.option("--seconds", options.seconds, "For each workload and size")
      .show_default()
      .between(0.001, 1e5);
  app.flag("--details", options.details,
           "Also print each case: intervals, memory and single boards");
  options.outputs.add_options(app);
}

// Rewrites a regression verb's arguments: "--size 8x8" becomes "--arg=--size=8x8", and so on. Those
// verbs know nothing of boards, but pass each --arg to the benchmark program.
std::vector<std::string> board_flags_as_args(std::vector<std::string> arguments) {
  const BoardFlags flags = take_board_flags(arguments);
  const auto has_flag = [&](const std::string& flag) {
    return std::ranges::any_of(arguments, [&](const std::string& argument) {
      return argument.substr(0, argument.find('=')) == flag;
    });
  };
  if (has_flag("--help") || has_flag("-h")) {
    support::write_stdout(
        "For friends4's own benchmarks, --workload and --size or --boards choose the boards.\n");
    support::flush_stdout();
  }
  boards_to_generate(flags);  // Reject a wrong workload or size now, not after the builds.
  std::vector<std::string> passed;
  for (const std::string& name : flags.workloads) passed.push_back("--arg=--workload=" + name);
  for (const std::string& size : flags.sizes) passed.push_back("--arg=--size=" + size);
  if (!flags.file.empty()) {
    support::open_file(flags.file);  // Throws if it cannot be read.
    // The path is absolute because a revision runs in its own tree.
    passed.push_back("--arg=--boards=" + std::filesystem::absolute(flags.file).string());
  }
  passed.insert(passed.end(), arguments.begin(), arguments.end());
  // The filter in friends4.json names the default boards, so replace it with one that matches all.
  if (!flags.empty() && !has_flag("--filter")) passed.emplace_back("--filter=.");
  return passed;
}

int run(int argc, char** argv) {
  // Google Benchmark reads its variables before `main` begins, so unsetting them needs a restart.
  if (unset_library_variables()) execv("/proc/self/exe", argv);

  const std::string name = "friends4 bench";
  PickOptions options;
  support::CommandLine line(name,
                            "Finds and explains regressions in any Google Benchmark project. "
                            "Without a verb, it ranks the puzzle's representations and picks one.",
                            "--workload random-4 --size 8x8 --size 64x64", [&] {
                              return pick_command(options, support::as_typed(name, argc, argv));
                            });
  add_pick_options(line.options().group("Without a verb"), options);
  for (const auto& [verb, purpose] : regression_verbs)
    line.add_companion(verb, purpose, {"friends4-regress", verb}, board_flags_as_args);
  return line.run(argc, argv);
}

}  // namespace
}  // namespace friends4::bench

int main(int argc, char** argv) { return friends4::bench::run(argc, argv); }
