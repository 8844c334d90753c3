#include <fmt/core.h>

#include "bench/regress/compare/command.hpp"
#include "bench/regress/compare/comparison.hpp"
#include "bench/regress/explain/explain.hpp"
#include "bench/regress/project/git.hpp"
#include "bench/report/figures.hpp"
#include "bisection.hpp"
#include "core/support/ending.hpp"
#include "core/support/json_file.hpp"
#include "core/support/quoting.hpp"
#include "core/support/terminal.hpp"

namespace friends4::bench {
namespace {

using support::note;
using support::write_stdout;

std::string measured(const Change& change) {
  return change.change
             ? fmt::format("{} ({})", percent_text(change.change->value), interval_text(change))
             : support::printable(change.remark);
}

// The one whose change is the largest against its own noise needs the fewest runs at each step.
std::optional<Change> clearest_regression(const Comparison& comparison) {
  const auto clarity = [](const Change& each) {
    return each.change->value / (each.change->high - each.change->low);
  };
  std::optional<Change> clearest;
  for (const Change& each : comparison.changes) {
    if (each.verdict == Verdict::slower && (!clearest || clarity(each) > clarity(*clearest)))
      clearest = each;
  }
  return clearest;
}

// A commit is bad if it has more than half of the regression.
Judgement judge_commit(const Project& project, const Side& good, const Commit& commit,
                       const Change& regression, Settings settings) {
  const double half = regression.change->value / 2;
  settings.threshold_percent = 100 * half;
  Side side;
  try {
    side = {build_revision(project, commit.id)};
  } catch (const BuildFailed&) {
    note(fmt::format("{}: does not build, skipped", commit.title()));
    return Judgement::unknown;
  }
  Change change;
  for (const double seconds : {10, 30, 60}) {
    settings.seconds = seconds;
    try {
      change = compare(good, side, {regression.name}, settings).changes.front();
    } catch (const std::runtime_error& error) {
      change = {.name = regression.name, .remark = error.what()};
    }
    if (!change.change) break;
    if (change.change->low <= half && change.change->high >= half) continue;
    const bool bad = change.change->low > half;
    note(fmt::format("{}: {}, {}", commit.title(), bad ? "bad" : "good", measured(change)));
    return bad ? Judgement::bad : Judgement::good;
  }
  note(fmt::format("{}: skipped, {}", commit.title(), measured(change)));
  return Judgement::unknown;
}

/// What is found, as it is found: on stdout, and at the end in the files that were asked for.
struct Findings {
  const InvestigationOptions& options;
  support::Json json{{"commit", nullptr},
                     {"range", support::Json::array()},
                     {"functions", support::Json::array()}};
  std::string markdown = "### Bisection\n\n";

  void add(const std::string& text, const std::string& as_markdown) {
    write_stdout(text);
    markdown += as_markdown;
  }
  void say(const std::string& line) {
    add(support::printable(line) + "\n", support::markdown_text(line) + "\n\n");
  }

  void write() const {
    support::write_json(options.json_file, "friends4 bench bisect", json);
    if (!options.markdown_file.empty()) support::write_file(options.markdown_file, markdown);
  }
};

// The step may be only a part of a slowdown that crept in over many commits, so it is measured too.
void explain_step(const Commit& last_good, const Commit& first_bad, const Change& regression,
                  Findings& findings) {
  const InvestigationOptions& options = findings.options;
  const Side before = {build_revision(options.project, last_good.id)};
  const Side after = {build_revision(options.project, first_bad.id)};
  const Change step = compare(before, after, {regression.name}, options.settings).changes.front();
  findings.say(fmt::format("That step changes {} by {}, of {} in all.", regression.name,
                           measured(step), percent_text(regression.change->value)));
  if (step.change && step.change->value < regression.change->value / 2) {
    findings.say(fmt::format(
        "No one commit holds most of it. To see how it crept in, run 'bench history {}..{}'.",
        options.old_side, options.new_side));
  }
  Explanation explanation = explain(before, after, {regression.name}, options.settings.timeout);
  explanation.benchmarks.front().timing = step;
  findings.add("\n" + explanation_text(explanation), explanation_text(explanation, true));
  findings.json.update(explanation_json(explanation));
}

}  // namespace

int bisect_command(const InvestigationOptions& options) {
  require_profiler();
  const std::vector<Commit> commits =
      commits_between(options.project, options.old_side, options.new_side);
  const Side good = {build_revision(options.project, commits.front().id)};
  const Side bad = {build_revision(options.project, commits.back().id)};
  const Comparison whole =
      compare(good, bad, select_benchmarks(good, bad, options.project.filter), options.settings);
  const std::optional<Change> regression = clearest_regression(whole);
  Findings findings{options};
  if (!regression) {
    findings.add(comparison_text(whole), comparison_markdown(whole) + "\n");
    findings.say("No benchmark is shown to be slower, so there is nothing to bisect.");
    findings.write();
    return whole.has_regression() ? support::exit_finding : support::exit_ok;
  }
  note(fmt::format("Confirmed. {} shows it best: {}", support::printable(regression->name),
                   measured(*regression)));

  const Bracket found = bisect({0, commits.size() - 1}, [&](std::size_t index) {
    return judge_commit(options.project, good, commits[index], *regression, options.settings);
  });
  const bool single = found.bad == found.good + 1;
  findings.say(single ? "The regression starts at:"
                      : "The regression starts at one of these, which could not be told apart:");
  for (std::size_t index = found.good + 1; index <= found.bad; ++index) {
    findings.say("  " + commits[index].title());
    findings.json["range"].push_back(commits[index].id);
  }
  if (single) findings.json["commit"] = commits[found.bad].id;

  findings.json["benchmark"] = regression->name;
  try {
    explain_step(commits[found.good], commits[found.bad], *regression, findings);
  } catch (const std::runtime_error& error) {
    note(fmt::format("It cannot be explained: {}", error.what()));
  }
  findings.write();
  return support::exit_finding;
}

}  // namespace friends4::bench
