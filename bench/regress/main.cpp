#include "bench/regress/bisect/bisection.hpp"
#include "bench/regress/compare/command.hpp"
#include "bench/regress/explain/explain.hpp"
#include "bench/regress/history/history.hpp"
#include "bench/report/library_variables.hpp"
#include "core/support/command_line.hpp"

namespace friends4::bench {
namespace {

void add_settings(support::Verb verb, Settings& settings, const std::string& seconds_help) {
  verb.option("--threshold", settings.threshold_percent,
              "The least change that matters, in percent")
      .show_default()
      .between(0.01, 1000);
  verb.option("--seconds", settings.seconds, seconds_help).between(0.001, 1e6);
}

void add_investigation(support::Verb verb, InvestigationOptions& options) {
  verb.option("--filter", options.project.filter,
              "A regular expression for the benchmarks; by default those of friends4.json, or all");
  add_settings(verb, options.settings,
               "The most time for one comparison; by default 3 s a benchmark");
  verb.option("--timeout", options.settings.timeout, "Seconds after which one run counts as hung")
      .show_default()
      .between(0.001, 1e6);
  verb.option("--target", options.project.target,
              "Build this CMake target of the git repository that you are in");
  verb.option("--cmake-arg", options.project.cmake_arguments,
              "Configure with this too; may be repeated")
      .one_value_at_a_time();
  verb.option("--json", options.json_file, "Also write the result to this file");
  verb.option("--markdown", options.markdown_file,
              "Also write a summary for a pull request to this file");
}

void add_sides(support::Verb verb, InvestigationOptions& options, const std::string& older,
               const std::string& newer, const std::string& kinds) {
  verb.option(older, options.old_side, kinds).required();
  verb.option(newer, options.new_side, "Likewise; '.' is the working tree").required();
  add_investigation(verb, options);
}

int run(int argc, char** argv) {
  unset_library_variables();
  const bool handed_over = std::getenv("FRIENDS4_LAUNCHER") != nullptr;
  const std::string name = handed_over ? "friends4 bench" : "friends4-regress";
  const std::string typed = support::as_typed(name, argc, argv);
  support::CommandLine line(name, "Finds and explains regressions in any Google Benchmark project.",
                            "compare main . --target my_benchmarks");

  InvestigationOptions sides;
  support::Verb compare = line.add_verb(
      "compare", "Tell whether NEW is slower than OLD; exits 1 if so", "main . --filter ^auto/",
      [&] { return compare_command(prepared(sides), typed); });
  add_sides(compare, sides, "OLD", "NEW",
            "A git revision, a Google Benchmark executable or a saved JSON result");
  compare.flag("--strict", sides.strict, "Also exit 1 if any verdict is unsure");
  compare.option("--html", sides.html_file, "Also write a page with a chart to this file");

  add_sides(line.add_verb("explain", "Show the functions and lines whose work grew",
                          "HEAD~1 HEAD --filter ^grid/deep/30",
                          [&] { return explain_command(prepared(sides)); }),
            sides, "OLD", "NEW", "A git revision or a Google Benchmark executable");
  add_sides(line.add_verb("bisect",
                          "Find the commit that made a benchmark slower; exits 1 if there is one",
                          "HEAD~15 HEAD", [&] { return bisect_command(prepared(sides)); }),
            sides, "GOOD", "BAD", "A git revision");

  support::Verb history = line.add_verb(
      "history", "Show the steps and the drift in a range of commits; exits 1 if it ends slower",
      "HEAD~30..HEAD --html history.html", [&] { return history_command(prepared(sides), typed); });
  history.option("RANGE", sides.old_side, "OLD..NEW, along first parents").required();
  add_investigation(history, sides);
  history.option("--html", sides.html_file, "Also write a page with plots to this file");

  CalibrationOptions calibration;
  support::Verb calibrate =
      line.add_verb("calibrate", "Show how small a slowdown this machine can detect",
                    "--trials 20 --seconds 5", [&] { return calibrate_command(calibration); });
  add_settings(calibrate, calibration.settings, "The most time for one trial; by default 2");
  calibrate.option("--trials", calibration.trials, "For each slowdown")
      .show_default()
      .between(1, 1e6);
  calibrate.option("--slowdown", calibration.slowdowns, "In whole percent; may be repeated")
      .show_default()
      .between(1, 999);
  return line.run(argc, argv);
}

}  // namespace
}  // namespace friends4::bench

int main(int argc, char** argv) { return friends4::bench::run(argc, argv); }
