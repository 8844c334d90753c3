#include "command.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bench/regress/compare/budget.hpp"
#include "bench/regress/compare/counters.hpp"
#include "bench/regress/compare/gate.hpp"
#include "bench/regress/explain/explain.hpp"
#include "bench/regress/project/bracket.hpp"
#include "bench/regress/project/git.hpp"
#include "bench/report/figures.hpp"
#include "core/support/json_file.hpp"
#include "core/support/quoting.hpp"
#include "core/support/table.hpp"
#include "core/support/terminal.hpp"

namespace friends4::bench {
namespace {

using support::note;

std::string measured(const Change& change) {
  if (!change.change) return support::printable(change.remark);
  return fmt::format("{} ({})", percent_text(change.change->value), interval_text(change));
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

class Bisection {
 public:
  explicit Bisection(const InvestigationOptions& options)
      : options_(options),
        commits_(commits_between(options.project, options.old_side, options.new_side)),
        good_(open_revision(options.project, commits_.front().id)),
        bad_(open_revision(options.project, commits_.back().id)),
        seconds_left_(options.settings.seconds) {
    good_ = named_as(bad_, good_);
    require_known_counters(good_, bad_, options.project, options.settings);
  }

  /// Returns the changes from GOOD to BAD.
  std::vector<Change> run() {
    if (seconds_left_ > 0)
      note(fmt::format("Measuring for up to {:g} s in all, between the builds", seconds_left_));
    const Comparison whole = compare_in_time(
        good_, bad_, select_benchmarks(good_, bad_, options_.project), options_.settings);
    const std::optional<Change> regression = clearest_regression(whole);
    if (!regression) {
      report_nothing_found(whole);
      return whole.changes;
    }
    note(fmt::format("Confirmed. {} shows it best: {}",
                     label_of(regression->name, regression->metric), measured(*regression)));
    const Bracket found = bisect({0, commits_.size() - 1}, [&](std::size_t index) {
      return judge(commits_[index], *regression);
    });
    report_range(found, *regression);
    try {
      if (!support::is_interrupted()) explain_step(found, *regression);
    } catch (const std::runtime_error& error) {
      note(fmt::format("It cannot be explained: {}", error.what()));
    } catch (const support::Interrupted&) {
      note("Interrupted before it was explained");
    }
    return whole.changes;
  }

  void write_files() const {
    support::write_json(options_.json_file, "friends4 bench bisect", json_);
    if (!options_.markdown_file.empty()) support::write_file(options_.markdown_file, markdown_);
  }

 private:
  [[nodiscard]] Side open(const Commit& commit) const {
    return named_as(bad_, open_revision(options_.project, commit.id));
  }

  // Most comparisons are settled early, so each may have half of the time that is left.
  Comparison compare_in_time(const Side& before, const Side& after,
                             const std::vector<std::string>& names, Settings settings) {
    if (options_.settings.seconds > 0) settings.seconds = std::max(seconds_left_ / 2, 0.001);
    const auto start = support::Clock::now();
    Comparison comparison = compare(before, after, names, settings);
    seconds_left_ -= support::Seconds(support::Clock::now() - start).count();
    return comparison;
  }

  [[nodiscard]] Settings settings_for(const Change& regression) const {
    Settings settings = options_.settings;
    settings.metrics = {regression.metric};
    return settings;
  }

  // After an interrupt every commit is unknown, which leaves the range that was reached.
  Judgement judge(const Commit& commit, const Change& regression) {
    try {
      support::throw_if_interrupted();
      return judge_by_timing(open(commit), commit, regression);
    } catch (const BuildFailed&) {
      note(commit.title() + ": does not build, skipped");
    } catch (const NoBenchmarks& error) {
      note(commit.title() + ": skipped, " + error.what());
    } catch (const support::Interrupted&) {
      return Judgement::unknown;
    }
    return Judgement::unknown;
  }

  // A commit is bad if it has more than half of the regression.
  Judgement judge_by_timing(const Side& side, const Commit& commit, const Change& regression) {
    constexpr double usual_seconds = 100;
    const double half = regression.change->value / 2;
    Settings settings = settings_for(regression);
    settings.thresholds.clear();
    settings.threshold_percent = 100 * half;
    settings.precision = half / 2;
    settings.seconds = std::max(usual_seconds, seconds_for({regression.name}, {}));
    support::Progress progress;
    settings.progress = [&](double done) { progress.show(done, commit.title()); };
    const std::vector<Change> changes =
        compare_in_time(good_, side, {regression.name}, settings).changes;
    const Change change = changes.empty()
                              ? Change{.name = regression.name, .remark = "it does not run"}
                              : changes.front();

    const std::optional<Estimate>& seen = change.change;
    const bool clear =
        seen && (seen->low > half || seen->high < half || seen->high - seen->low < half);
    const bool bad = clear && seen->value > half;
    note(fmt::format("{}: {}, {}", commit.title(),
                     !clear ? "skipped"
                     : bad  ? "bad"
                            : "good",
                     measured(change)));
    if (!clear) return Judgement::unknown;
    return bad ? Judgement::bad : Judgement::good;
  }

  void report_nothing_found(const Comparison& whole) {
    add(comparison_text(whole), comparison_markdown(whole) + "\n");
    say("No benchmark is shown to be slower, so there is nothing to bisect.");
    const auto added = std::ranges::find(whole.changes, Verdict::added, &Change::verdict);
    if (added == whole.changes.end()) return;
    say(
        fmt::format("{} was added within the range. To search it too, pass --benchmarks-from {} "
                    "PATH, or run 'bench history {}..{}'.",
                    added->name, options_.new_side, options_.old_side, options_.new_side));
  }

  void report_range(Bracket found, const Change& regression) {
    const bool single = found.bad == found.good + 1;
    say(single ? "The regression starts at:"
               : "The regression starts at one of these, which could not be told apart:");
    for (std::size_t index = found.good + 1; index <= found.bad; ++index) {
      say("  " + commits_[index].title());
      json_["range"].push_back(commits_[index].id);
    }
    if (single) json_["commit"] = commits_[found.bad].id;
    json_["benchmark"] = regression.name;
    json_["metric"] = regression.metric.name;
  }

  // The step may be only a part of a slowdown that crept in over many commits, so it is measured
  // too.
  void explain_step(Bracket found, const Change& regression) {
    const Side before = open(commits_[found.good]);
    const Side after = open(commits_[found.bad]);
    const Change step =
        compare_in_time(before, after, {regression.name}, settings_for(regression)).changes.at(0);
    say(fmt::format("That step changes {} by {}, of {} in all.",
                    label_of(regression.name, regression.metric), measured(step),
                    percent_text(regression.change->value)));
    if (step.change && step.change->value < regression.change->value / 2) {
      say(fmt::format(
          "No one commit holds most of it. To see how it crept in, run 'bench history {}..{}'.",
          options_.old_side, options_.new_side));
    }
    Settings settings = options_.settings;
    if (settings.seconds > 0) settings.seconds = std::max(seconds_left_, 0.001);
    const Explanation explanation = explain(before, after, {regression.name}, settings);
    add("\n" + explanation_text(explanation), explanation_text(explanation, true));
    json_.update(explanation_json(explanation));
  }

  // What is found is printed at once, and kept for the files.
  void add(const std::string& text, const std::string& as_markdown) {
    support::write_stdout(text);
    markdown_ += as_markdown;
  }
  void say(const std::string& line) {
    add(support::printable(line) + "\n", support::markdown_text(line) + "\n\n");
  }

  const InvestigationOptions& options_;
  std::vector<Commit> commits_;
  Side good_;
  Side bad_;
  double seconds_left_;
  support::Json json_{{"commit", nullptr},
                      {"range", support::Json::array()},
                      {"functions", support::Json::array()}};
  std::string markdown_ = "### Bisection\n\n";
};

}  // namespace

int bisect_command(const InvestigationOptions& options) {
  require_source_map();
  Bisection bisection(options);
  const support::DeferInterrupts until_reports_are_written;
  const std::vector<Change> changes = bisection.run();
  bisection.write_files();
  return exit_status(changes, options.strict);
}

}  // namespace friends4::bench
