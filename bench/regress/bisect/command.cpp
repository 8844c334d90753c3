#include "bench/regress/compare/budget.hpp"
#include "bench/regress/compare/commit_range.hpp"
#include "bisection.hpp"
#include "core/support/terminal.hpp"
#include "judgement.hpp"

namespace friends4::bench {
namespace {

using support::note;

class Bisector {
 public:
  Bisector(CommitRange& range, const Settings& settings) : range_(range), settings_(settings) {}

  Bisection run(const std::vector<std::string>& names) {
    Bisection result{range_.measure(0, range_.last(), names, within_limit(settings_)).value()};
    result.regression = clearest_regression(result.whole.changes);
    if (!result.regression) return result;
    const Change& regression = *result.regression;
    note(fmt::format("Confirmed. {} shows it best: {}",
                     label_of(regression.name, regression.metric), measured_text(regression)));
    settings_.metrics = {regression.metric};

    // After an interrupt every commit is unknown, which leaves the range that was reached.
    const Bracket found = bisect({0, range_.last()}, [&](std::size_t commit) {
      return unless_stopped([&] { return judge(commit, regression); }).value_or(Judgement::unknown);
    });
    for (std::size_t commit = found.good + 1; commit <= found.bad; ++commit)
      result.suspects.push_back(range_.commits()[commit]);
    try {
      explain_step(found, result);
    } catch (const std::runtime_error& error) {
      note(fmt::format("It cannot be explained: {}", error.what()));
    } catch (const support::Interrupted&) {
      note("Interrupted before it was explained");
    }
    return result;
  }

 private:
  // Most comparisons are settled early, so each may have half of the time that the user has left.
  [[nodiscard]] Settings within_limit(Settings settings, double share = 0.5) const {
    if (settings_.seconds > 0)
      settings.seconds = std::max(share * (settings_.seconds - range_.seconds_measured()), 0.001);
    return settings;
  }

  Judgement judge(std::size_t commit, const Change& regression) {
    constexpr double usual_seconds = 100;
    support::throw_if_interrupted();
    const std::string title = range_.commits()[commit].title();
    const double half = regression.change->value / 2;
    Settings settings = settings_;
    settings.thresholds.clear();
    settings.threshold_percent = 100 * half;
    settings.precision = half / 2;
    settings.seconds = std::max(usual_seconds, seconds_for({regression.name}, {}));
    support::Progress progress;
    settings.progress = [&](double done) { progress.show(done, title); };
    const auto comparison = range_.measure(0, commit, {regression.name}, within_limit(settings));
    if (!comparison) return Judgement::unknown;

    const Change change = comparison->changes.empty()
                              ? Change{.name = "", .remark = "it does not run"}
                              : comparison->changes.front();
    const Judgement judgement = judge_commit(change.change, half);
    constexpr std::array words{"good", "bad", "skipped"};
    note(fmt::format("{}: {}, {}", title, words[static_cast<int>(judgement)],
                     measured_text(change)));
    return judgement;
  }

  // The step may be only a part of a slowdown that crept in over many commits, so it is measured
  // too.
  void explain_step(Bracket found, Bisection& result) {
    support::throw_if_interrupted();
    const std::vector<std::string> names{result.regression->name};
    result.step =
        range_.measure(found.good, found.bad, names, within_limit(settings_)).value().changes.at(0);
    result.explanation =
        explain(range_.open(found.good), range_.open(found.bad), names, within_limit(settings_, 1));
  }

  CommitRange& range_;
  Settings settings_;
};

}  // namespace

int bisect_command(const InvestigationOptions& options) {
  const Settings& settings = options.settings;
  require_source_map();
  CommitRange range(options.project, options.old_side, options.new_side);
  const std::vector<std::string> names = range.select_benchmarks_up_to(range.last(), settings);
  if (settings.seconds > 0)
    note(fmt::format("Measuring for up to {:g} s in all, between the builds", settings.seconds));

  const support::DeferInterrupts until_reports_are_written;
  const Bisection bisection = Bisector(range, settings).run(names);
  publish(bisection, options);
  return exit_status(bisection.whole.changes, options.strict);
}

}  // namespace friends4::bench
