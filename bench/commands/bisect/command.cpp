#include "bench/measure/commit_range.hpp"
#include "bisection.hpp"
#include "core/support/terminal.hpp"
#include "judgement.hpp"

namespace friends4::bench {
namespace {

using support::note;

class Bisector {
 public:
  Bisector(CommitRange range, const Settings& settings, const ExplainOptions& explaining)
      : range_(std::move(range)), settings_(settings), explaining_(explaining) {}

  // Confirms the change over the whole range, finds its commit, and explains that commit.
  Bisection run(const std::vector<std::string>& names, Verdict wanted) {
    Bisection result{wanted,
                     range_.measure(0, range_.last(), names, with_time_limit(settings_)).value()};
    result.followed = clearest_change(result.whole.changes, wanted);
    if (!result.followed) return result;
    const Change& followed = *result.followed;
    note(fmt::format("Confirmed. {} shows it best: {}", label_of(followed.name, followed.metric),
                     measured_text(followed)));
    settings_.metrics = {followed.metric};
    try {
      Bracket found = bisect_range(followed, result);
      while (const std::optional<Change> branch_change = enter_merged_branch(found, result))
        found = bisect_range(*branch_change, result);
      result.explanation =
          explain({range_.open(found.good), range_.open(found.bad)}, {followed.name},
                  with_time_limit(settings_, /*share=*/1), explaining_);
    } catch (const std::runtime_error& error) {
      if (result.suspects.empty()) throw;
      note(fmt::format("It cannot be explained: {}", error.what()));
    } catch (const support::Interrupted&) {
      note("Interrupted before it was explained");
    }
    return result;
  }

 private:
  // Gives one comparison a share of what is left of --seconds. Half is safe, as most end early.
  [[nodiscard]] Settings with_time_limit(Settings settings, double share = 0.5) const {
    if (settings_.seconds > 0)
      settings.seconds = std::max(share * (settings_.seconds - range_.seconds_measured()), 0.001);
    return settings;
  }

  // Compares one benchmark at two commits. Returns nullopt if the later one does not build.
  std::optional<Change> measure(CommitRange& range, Bracket commits, const std::string& name,
                                const Settings& settings) const {
    const auto found = range.measure(commits.good, commits.bad, {name}, with_time_limit(settings));
    if (!found) return std::nullopt;
    return found->changes.empty() ? Change{.name = name, .remark = "it does not run"}
                                  : found->changes.front();
  }

  // Finds where `whole` comes in, and records those commits and their own change in `result`.
  Bracket bisect_range(const Change& whole, Bisection& result) {
    const Bracket found =
        bisect({0, range_.last()}, std::bind_front(&Bisector::judge_by_measuring, this, whole));
    const auto suspects = std::span(range_.commits()).first(found.bad + 1).subspan(found.good + 1);
    result.suspects.assign(suspects.begin(), suspects.end());
    result.step.reset();
    support::throw_if_interrupted();
    result.step = measure(range_, found, whole.name, settings_).value();
    return found;
  }

  // If the culprit is a merge, looks for a merged branch that has most of the culprit's change. It
  // makes that branch the range to search, and returns the branch's change.
  std::optional<Change> enter_merged_branch(Bracket found, Bisection& result) {
    if (found.bad != found.good + 1 || result.step->verdict != result.wanted) return std::nullopt;
    for (CommitRange& branch : range_.branches_merged_by(found.bad)) {
      const Commit& merge = result.suspects.front();
      note(merge.title() + " is a merge, so its branch is measured");
      if (!branch.try_to_open(0)) continue;
      std::optional<Change> whole =
          measure(branch, {0, branch.last()}, result.step->name, settings_);
      if (!whole || whole->verdict != result.wanted) continue;
      if (judge_commit(whole->estimate, result.step->estimate->value / 2) == Judgement::good)
        continue;
      result.merges.push_back(merge);
      range_ = std::move(branch);
      return whole;
    }
    return std::nullopt;
  }

  // A commit is bad if it has over half of the whole change, and it is measured just well enough to
  // tell. After an interrupt every commit is unknown, so the search ends with the range so far.
  Judgement judge_by_measuring(const Change& whole, std::size_t commit) {
    constexpr double usual_seconds = 100;
    if (support::is_interrupted()) return Judgement::unknown;
    const std::string title = range_.commits()[commit].title();
    const double half = whole.estimate->value / 2;
    Settings settings = settings_;
    settings.thresholds.clear();
    settings.threshold_percent = 100 * std::abs(half);
    settings.precision = std::abs(half) / 2;
    settings.seconds = std::max(usual_seconds, budget_for({whole.name}, {}).usual);
    support::Progress progress;
    settings.progress = [&](double done) { progress.show(done, title); };
    std::optional<Change> change;
    runs_to_completion([&] { change = measure(range_, {0, commit}, whole.name, settings); });
    if (!change) return Judgement::unknown;

    const Judgement judgement = judge_commit(change->estimate, half);
    // The words are in the order of `Judgement`. A speed-up is not called "bad".
    const std::array words{half > 0 ? "good" : "before", half > 0 ? "bad" : "after", "skipped"};
    note(fmt::format("{}: {}, {}", title, words[static_cast<int>(judgement)],
                     measured_text(*change)));
    return judgement;
  }

  CommitRange range_;
  Settings settings_;
  const ExplainOptions& explaining_;
};

}  // namespace

int bisect_command(const InvestigationOptions& options, Verdict wanted,
                   const ExplainOptions& explaining) {
  const Settings& settings = options.settings;
  require_source_map();
  CommitRange range(options.project, options.old_side, options.new_side);
  const std::vector<std::string> names = range.select_benchmarks_up_to(range.last(), settings);
  if (settings.seconds > 0)
    note(fmt::format("Measuring for up to {:g} s in all, between the builds", settings.seconds));

  const support::DeferInterrupts until_reports_are_written;
  const Bisection bisection = Bisector(range, settings, explaining).run(names, wanted);
  publish(bisection, options);
  return options.gate().exit_status(bisection.whole.changes);
}

}  // namespace friends4::bench
