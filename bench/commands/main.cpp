// friends4-regress: the options of the verbs that `friends4 bench` hands over.
#include "bench/commands/bisect/bisection.hpp"
#include "bench/commands/calibrate/calibrate.hpp"
#include "bench/commands/compare/compare.hpp"
#include "bench/commands/explain/explain.hpp"
#include "bench/commands/history/history.hpp"
#include "bench/commands/init/init.hpp"
#include "bench/commands/rank/rank.hpp"
#include "bench/report/library_variables.hpp"
#include "core/support/command_line.hpp"
#include "core/support/installation.hpp"

namespace friends4::bench {
namespace {

using support::Verb;

constexpr const char* seconds_help =
    "A firm limit on measuring; by default about 20 s, and 2 s a benchmark";
constexpr const char* metric_help =
    "time (the default), instructions, allocations, bytes, peak-memory, or a counter as NAME or "
    "NAME:lower-is-worse";

// Adds a flag for each key of friends4.json that says how to build and run the benchmarks.
void add_recipe_options(Verb verb, InvestigationOptions& options) {
  Project& project = options.project;
  verb = verb.group("Building and running");
  for (const RecipeKey& each : recipe_keys()) {
    if (each.text != nullptr) {
      verb.option(each.flag, project.*each.text, each.help);
    } else if (each.list == &Recipe::benchmarks_from) {
      verb.option(each.flag, project.*each.list, each.help);
    } else {
      verb.option(each.flag, project.*each.list, each.help + std::string("; may be repeated"))
          .one_value_at_a_time();
    }
  }
  verb.option("--timeout", options.settings.timeout, "Seconds after which one run counts as hung")
      .show_default()
      .between(0.001, 1e6);
}

// Adds the recipe's flags, and those that choose and judge benchmarks.
void add_project_options(Verb verb, InvestigationOptions& options) {
  Project& project = options.project;
  add_recipe_options(verb, options);
  verb = verb.group("Building and running");
  verb.option("--variant", options.variants,
              "NAME=CMAKE_ARG: a way to build, for the side REV:NAME; may be repeated")
      .one_value_at_a_time();
  verb.option("--layouts", project.layouts,
              "Link each revision in up to so many shuffled orders; 1024 by default")
      .between(1, most_layouts);
  verb = verb.group("Choosing and judging");
  verb.option("--filter", project.filter,
              "A regular expression for the benchmarks; a '-' before it leaves those out");
  verb.option("--shard", project.shard, "Only part I of N of the benchmarks, as I/N");
  verb.option("--threshold", project.threshold_percent,
              "The least change that matters, in percent; 2 by default")
      .between(0, highest_threshold);
  verb.option("--threshold-for", options.pattern_thresholds,
              "PATTERN=PERCENT for some benchmarks; may be repeated")
      .one_value_at_a_time();
  verb.option("--checksum", project.checksum, "A counter that must be equal on all sides");
}

void add_seconds(Verb verb, InvestigationOptions& options, const char* help) {
  verb.option("--seconds", options.settings.seconds, help).between(0.001, 1e6);
}

void add_sides(Verb verb, InvestigationOptions& options, const std::string& older,
               const std::string& newer, const std::string& older_help) {
  verb.option(older, options.old_side, older_help).required();
  verb.option(newer, options.new_side, "The newer one; '.' is the working tree").required();
}

void add_rank_options(Verb verb, InvestigationOptions& options, std::string& contender) {
  verb.option("SIDE", options.sides,
              "Git revisions, REV:VARIANT or executables; by default '.', the working tree");
  verb.option("--contender", contender,
              "A regular expression, whose first group is the contender in a benchmark's name");
  verb.option("--baseline", options.settings.baseline,
              "What the ratios are against; by default the pick");
  verb.option("--metric", options.project.metrics, std::string("What to rank by: ") + metric_help)
      .one_value_at_a_time();
  verb.flag("--details", options.details, "Also print each case with its intervals");
  add_seconds(verb, options, seconds_help);
}

// Runs `calibrate`. PROGRAM defaults to the working tree if flags name a program, or else to ours.
int calibrate(InvestigationOptions options, const CalibrationOptions& calibration) {
  if (options.old_side.empty() && options.project.names_programs()) options.old_side = ".";
  if (options.old_side.empty()) {
    options.old_side = support::program_folder() / "friends4-calibration";
    options.project.arguments = {"--benchmark_min_time=0.05"};  // Its speed is constant.
    if (options.settings.seconds == 0) options.settings.seconds = 2;
  }
  options.new_side = options.old_side;
  return calibrate_command(prepared(options), calibration);
}

int run(int argc, char** argv) {
  unset_library_variables();
  const bool handed_over = std::getenv("FRIENDS4_LAUNCHER") != nullptr;
  const std::string name = handed_over ? "friends4 bench" : "friends4-regress";
  support::CommandLine line(name, "Finds and explains regressions in any Google Benchmark project.",
                            "compare main . --target my_benchmarks");
  InvestigationOptions options;
  options.command_line = support::as_typed(name, argc, argv);

  add_recipe_options(
      line.add_verb("init", "Find this repository's benchmarks, and write friends4.json",
                    "--cmake-arg=-DBUILD_TESTING=OFF", [&] { return init_command(options); }),
      options);

  Verb compare =
      line.add_verb("compare", "Tell whether NEW is slower than OLD; exits 1 if so",
                    "main . --filter ^auto/", [&] { return compare_command(prepared(options)); });
  add_sides(compare, options, "OLD", "NEW",
            "A git revision, a Google Benchmark executable or a saved JSON result");
  add_seconds(compare, options, seconds_help);
  compare.option("--no-looser-than", options.project.no_looser_than,
                 "Also judge by this revision's friends4.json, where that is stricter");
  compare.flag("--details", options.details, "List every benchmark");

  std::string contender;
  const auto rank = [&] {
    if (options.project.metrics.size() > 1)
      throw std::invalid_argument("a ranking has one --metric; run it once for each");
    return rank_command(prepared(options), contender);
  };
  Verb ranking =
      line.add_verb("rank", "Rank a program's benchmarks, or several sides, and pick one",
                    ". .:clang --variant clang=-DCMAKE_CXX_COMPILER=clang++", rank);
  add_rank_options(ranking, options, contender);

  ExplainOptions explaining;
  Verb explain = line.add_verb("explain", "Show the functions and lines that got slower or faster",
                               "HEAD~1 HEAD --filter ^grid/deep/30",
                               [&] { return explain_command(prepared(options), explaining); });
  explain.option("SIDE", options.sides,
                 "OLD and NEW, or one to profile: git revisions or Google Benchmark executables");
  explain.option("--between", explaining.between,
                 "A B: two benchmarks of one side, as OLD and NEW");
  explain
      .option("--step", explaining.steps,
              "NAME=PATTERN: with one side, add up the time of these functions; may be repeated")
      .one_value_at_a_time();
  add_seconds(explain, options, "A firm limit on timing and sampling");

  bool faster = false;
  Verb bisect = line.add_verb(
      "bisect", "Find the commit that made a benchmark slower; exits 1 if there is one",
      "HEAD~15 HEAD", [&] {
        return bisect_command(prepared(options), faster ? Verdict::faster : Verdict::slower,
                              explaining);
      });
  add_sides(bisect, options, "GOOD", "BAD", "A git revision");
  bisect.flag("--faster", faster, "Find the commit that made one faster");
  add_seconds(bisect, options, "The most time for all the measuring together");
  for (Verb verb : {explain, bisect}) {
    verb.flag("--no-counts", explaining.no_counts, "Explain by sampling alone, without Callgrind");
    verb.option("--count-seconds", explaining.count_seconds,
                "The most time for Callgrind; by default 30 s, and 5 more for each benchmark")
        .between(0.001, 1e6);
  }

  Verb history = line.add_verb(
      "history", "Show the steps and the drift in a range of commits; exits 1 if it ends slower",
      "HEAD~30..HEAD --html history.html", [&] { return history_command(prepared(options)); });
  history.option("RANGE", options.old_side, "OLD..NEW, along first parents").required();
  add_seconds(history, options, "A firm limit on each comparison");

  CalibrationOptions calibration;
  Verb calibrating =
      line.add_verb("calibrate", "Show how small a slowdown this machine can detect",
                    "--trials 20 --seconds 5", [&] { return calibrate(options, calibration); });
  calibrating.option("PROGRAM", options.old_side,
                     "A git revision or an executable; by default a small one of ours");
  add_seconds(calibrating, options,
              "The most time for one trial; by default 2, or as compare takes for yours");
  calibrating.option("--trials", calibration.trials, "For each slowdown")
      .show_default()
      .between(1, 1e6);
  calibrating.option("--slowdown", calibration.slowdowns, "In whole percent; may be repeated")
      .show_default()
      .between(1, 999);

  for (Verb verb : {compare, bisect, history}) {
    verb.flag("--strict", options.strict, "Exit 1 if any verdict is unsure");
    verb.option("--metric", options.project.metrics,
                std::string(metric_help) + "; may be repeated");
  }
  for (const Verb verb : {compare, ranking, explain, bisect, history})
    options.outputs.add_options(verb);
  for (const Verb verb : {compare, ranking, explain, bisect, history, calibrating})
    add_project_options(verb, options);
  return line.run(argc, argv);
}

}  // namespace
}  // namespace friends4::bench

int main(int argc, char** argv) { return friends4::bench::run(argc, argv); }
