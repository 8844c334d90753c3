#include "bench/run/exact_counter.hpp"
#include "bench/stats/figures.hpp"
#include "budget.hpp"
#include "core/support/terminal.hpp"
#include "measuring.hpp"

namespace friends4::bench {
namespace {

Samples count_whole_run(ExactCounter& counter, const std::string& name) {
  std::vector<WholeRun> runs{{name}};
  counter.sampler().plain_runs().run_whole(runs);
  const Samples& whole = runs.front().samples;
  return all_ran(whole) ? counter.count_as_long_as(whole, name) : whole;
}

// `whole` is nothing if the time ran out. An alarm then stands, but nothing passes.
Change decided_by_whole_run(const Change& start, std::optional<Change> whole) {
  if (!whole) return start.verdict == Verdict::slower ? start : not_measured(start.name);
  whole->whole_runs = 1;
  if (whole->verdict != start.verdict && whole->verdict != Verdict::same)
    whole->shown_by = "shows only in a long run";
  return *whole;
}

}  // namespace

std::vector<Change> compare_exactly(Comparison& comparison, const Side& old_side,
                                    const Side& new_side, const std::vector<std::string>& names,
                                    const Metric& metric, const Settings& settings) {
  if (!settings.progress)
    support::note(
        fmt::format("Counting {} in {}", metric.name, counted(names.size(), "benchmark")));
  ExactCounter counter({&old_side, &new_side}, metric, limits_from_now(settings));
  // Nothing if there is no such benchmark.
  const auto judge = [&](const std::string& name, Samples counts) -> std::optional<Change> {
    std::optional<Series>& before = counts.front().series;
    std::optional<Series>& after = counts.back().series;
    if (!before && !after) return std::nullopt;
    if (all_ran(counts))
      comparison.answers_compared |= fail_on_other_checksum(*before, *after, settings.checksum);
    if (std::optional<Change> absence = judge_absence(name, before, after)) return absence;
    return judge_exactly(name, before->times.front(), after->times.front(),
                         settings.threshold_for(name, metric));
  };
  // The starts of all the loops go first, since they are quick and show most regressions.
  std::vector<Change> changes;
  for (const std::string& name : names) {
    const auto start = unless_stopped([&] { return judge(name, counter.count(name)); });
    if (const auto change = start.value_or(not_measured(name))) changes.push_back(*change);
  }
  support::Progress progress;
  double done = 0;
  for (Change& each : changes) {
    progress.show(done++ / static_cast<double>(changes.size()), each.name);
    if (!each.change) continue;
    const auto whole =
        unless_stopped([&] { return judge(each.name, count_whole_run(counter, each.name)); });
    each = decided_by_whole_run(each, whole.value_or(std::nullopt));
  }
  return changes;
}

}  // namespace friends4::bench
