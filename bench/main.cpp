#include <unistd.h>

#include "bench/bisect/bisection.hpp"
#include "bench/compare/command.hpp"
#include "bench/explain/explain.hpp"
#include "bench/history/history.hpp"
#include "bench/rank/command.hpp"
#include "core/support/command_line.hpp"
#include "core/support/quoting.hpp"

namespace friends4::bench {
namespace {

using support::between;

std::string as_typed(int argc, char** argv) {
  std::string text = "friends4 bench";
  for (int index = 1; index < argc; ++index) text += " " + support::shell_word(argv[index]);
  return text;
}

void add_rank_options(CLI::App& app, RankOptions& options) {
  app.add_option("--workload", options.workloads,
                 "random-K, random-LETTERS or deep; may be repeated");
  app.add_option("--size", options.sizes, "ROWSxCOLUMNS; may be repeated; 30x30 by default");
  app.add_option("--boards", options.boards_file,
                 "Rank on the boards in this file, alone or beside --workload");
  app.add_option("--solution", options.solutions,
                 "Also rank this C++ file, which runs with your rights; may be repeated");
  app.add_option("--using", options.solvers, "Only this representation or build; may be repeated");
  app.add_flag("--builds", options.builds, "Rank every build, such as simd@AVX2");
  app.add_option("--from", options.from, "What the clock starts from; --solution implies rows")
      ->capture_default_str()
      ->check(CLI::IsMember({"board", "rows"}));
  app.add_option("--seed", options.seed, "Of the boards")->capture_default_str();
  app.add_option("--seconds", options.seconds, "For each workload and size")
      ->capture_default_str()
      ->check(between(0.001, 1e5));
  app.add_option("--json", options.json_file, "Also write the ranking to this file");
  app.add_option("--html", options.html_file, "Also write a page with charts to this file");
}

void add_settings(CLI::App& verb, Settings& settings, const std::string& seconds_help) {
  verb.add_option("--threshold", settings.threshold_percent,
                  "The least change that matters, in percent")
      ->capture_default_str()
      ->check(between(0.01, 1000));
  verb.add_option("--seconds", settings.seconds, seconds_help)->check(between(0.001, 1e6));
}

void add_investigation(CLI::App& verb, InvestigationOptions& options) {
  verb.add_option("--filter", options.filter,
                  "A regular expression for the benchmarks; by default all, or a set of ours");
  add_settings(verb, options.settings,
               "The most time for one comparison; by default 3 s a benchmark");
  verb.add_option("--timeout", options.settings.timeout,
                  "Seconds after which one run counts as hung")
      ->capture_default_str()
      ->check(between(0.001, 1e6));
  verb.add_option("--target", options.project.target,
                  "Build this CMake target of the git repository that you are in");
  verb.add_option("--cmake-arg", options.project.cmake_arguments,
                  "Configure with this too; may be repeated")
      ->allow_extra_args(false);
  verb.add_option("--json", options.json_file, "Also write the result to this file");
  verb.add_option("--markdown", options.markdown_file,
                  "Also write a summary for a pull request to this file");
}

void add_sides(CLI::App& verb, InvestigationOptions& options, const std::string& older,
               const std::string& newer, const std::string& kinds) {
  verb.add_option(older, options.old_side, kinds)->required();
  verb.add_option(newer, options.new_side, "Likewise; '.' is the working tree")->required();
  add_investigation(verb, options);
}

// Google Benchmark takes its flags from these before `main` begins, here and in each child.
void start_again_without_flags(char** argv) {
  bool any = false;
  for (const std::string flag :
       {"OUT", "OUT_FORMAT", "FORMAT", "LIST_TESTS", "FILTER", "DRY_RUN", "MIN_TIME",
        "MIN_WARMUP_TIME", "REPETITIONS", "ENABLE_RANDOM_INTERLEAVING", "REPORT_AGGREGATES_ONLY",
        "DISPLAY_AGGREGATES_ONLY", "PERF_COUNTERS", "TIME_UNIT"}) {
    const std::string name = "BENCHMARK_" + flag;
    any |= std::getenv(name.c_str()) != nullptr;
    unsetenv(name.c_str());
  }
  if (any) execv("/proc/self/exe", argv);
}

int run(int argc, char** argv) {
  start_again_without_flags(argv);
  const std::string typed = as_typed(argc, argv);
  RankOptions ranking;
  support::CommandLine line("friends4 bench", "Ranks the representations and picks one.",
                            "--workload random-4 --size 8x8 --size 64x64",
                            [&] { return rank_command(ranking, typed); });
  add_rank_options(line.options(), ranking);

  InvestigationOptions sides;
  CLI::App& compare =
      line.add_verb("compare", "Tell whether NEW is slower than OLD; exits 1 if so",
                    "main . --filter ^auto/", [&] { return compare_command(sides, typed); });
  add_sides(compare, sides, "OLD", "NEW",
            "A git revision, a Google Benchmark executable or a saved JSON result");
  compare.add_flag("--strict", sides.strict, "Also exit 1 if any verdict is unsure");
  compare.add_option("--html", sides.html_file, "Also write a page with a chart to this file");

  add_sides(
      line.add_verb("explain", "Show the functions and lines whose work grew",
                    "HEAD~1 HEAD --filter ^grid/deep/30", [&] { return explain_command(sides); }),
      sides, "OLD", "NEW", "A git revision or a Google Benchmark executable");
  add_sides(line.add_verb("bisect",
                          "Find the commit that made a benchmark slower; exits 1 if there is one",
                          "HEAD~15 HEAD", [&] { return bisect_command(sides); }),
            sides, "GOOD", "BAD", "A git revision");

  CLI::App& history = line.add_verb(
      "history", "Show the steps and the drift in a range of commits; exits 1 if it ends slower",
      "HEAD~30..HEAD --html history.html", [&] { return history_command(sides, typed); });
  history.add_option("RANGE", sides.old_side, "OLD..NEW, along first parents")->required();
  add_investigation(history, sides);
  history.add_option("--html", sides.html_file, "Also write a page with plots to this file");

  CalibrationOptions calibration;
  CLI::App& calibrate =
      line.add_verb("calibrate", "Show how small a slowdown this machine can detect",
                    "--trials 20 --seconds 5", [&] { return calibrate_command(calibration); });
  add_settings(calibrate, calibration.settings, "The most time for one trial; by default 2");
  calibrate.add_option("--trials", calibration.trials, "For each slowdown")
      ->capture_default_str()
      ->check(between(1, 1e6));
  calibrate.add_option("--slowdown", calibration.slowdowns, "In whole percent; may be repeated")
      ->capture_default_str()
      ->check(between(1, 999));
  // The ranking's options mean nothing to a verb, and must not be dropped in silence.
  for (CLI::Option* option : line.options().get_options()) {
    for (CLI::App* verb : line.options().get_subcommands({})) verb->excludes(option);
  }
  return line.run(argc, argv);
}

}  // namespace
}  // namespace friends4::bench

int main(int argc, char** argv) { return friends4::bench::run(argc, argv); }
