#include <algorithm>

#include "bench/regress/sample/callgrind.hpp"
#include "bench/regress/sample/sampler.hpp"
#include "bench/report/figures.hpp"
#include "budget.hpp"
#include "core/support/terminal.hpp"
#include "measuring.hpp"

namespace friends4::bench {
namespace {

/// A side's count as the one value of a series, or its failure. Nothing if it lacks the benchmark.
using Tally = std::optional<Series>;
using Tallies = std::pair<Tally, Tally>;

Tally instructions_of(const std::string& name, const std::optional<CountedLoop>& loop) {
  if (!loop) return std::nullopt;
  return Series{.name = name, .times = {loop->instructions()}, .failure = loop->failure};
}

/// Uses the worker's meter where there is one, and else Callgrind for instructions.
class ExactCounter {
 public:
  ExactCounter(const Side& old_side, const Side& new_side, const Metric& metric,
               const Settings& settings, bool& answers_compared)
      : old_side_(old_side),
        new_side_(new_side),
        metric_(metric),
        settings_(settings),
        answers_compared_(answers_compared),
        sampler_({&old_side, &new_side}, limits_,
                 metric.is_of_heap() ? Meter::heap : Meter::instructions) {}

  /// Nothing if there is no such benchmark.
  std::optional<Change> count_start(const std::string& name) {
    return judge(name, count(name, std::nullopt));
  }

  std::optional<Change> count_whole_run(const std::string& name) {
    std::vector<WholeRun> runs{{name}};
    sampler_.plain_runs().run_whole(runs);
    const Samples& whole = runs.front().samples;
    if (!all_ran(whole)) return judge(name, {whole.front().series, whole.back().series});
    return judge(name, count(name, sampler_.lengthen(name, whole)));
  }

 private:
  Tallies count(const std::string& name, std::optional<std::int64_t> whole_iterations) {
    Samples samples = sampler_.take(name, 0);
    Sample& before = samples.front();
    Sample& after = samples.back();
    if (all_ran(samples))
      answers_compared_ |=
          fail_on_other_checksum(*before.series, *after.series, settings_.checksum);
    // Under a sanitizer the meter may keep a sound program from starting.
    if (metric_.is_of_heap() && !before.ran() && !after.ran() &&
        all_ran(sampler_.plain_runs().first_run(name)))
      refuse_heap_metric(name);
    if (!all_ran(samples)) return {before.series, after.series};
    if (has_meter(before) && has_meter(after)) return least_of_a_few(name, samples);
    if (metric_.is_of_heap()) refuse_heap_metric(name);
    if (!old_callgrind_) {
      old_callgrind_.emplace(old_side_, limits_, Misses::skipped);
      new_callgrind_.emplace(new_side_, limits_, Misses::skipped);
    }
    const CountedPair pair = count_both(*old_callgrind_, *new_callgrind_, name,
                                        sampler_.plain_runs().habits(name), whole_iterations);
    return {instructions_of(name, pair.before), instructions_of(name, pair.after)};
  }

  [[noreturn]] void refuse_heap_metric(const std::string& name) {
    const char* const cause =
        sampler_.plain_runs().habits(name).takes_agent
            ? "the program's own allocator, such as jemalloc, tcmalloc or a sanitizer's, hides "
              "them. Build and run it with the C library's"
            : "the program cannot take the agent that counts them. Compare revisions, or link "
              "Google Benchmark as a shared library";
    throw CannotCount(
        fmt::format("--metric {} needs to see allocations, and {}", metric_.name, cause));
  }

  // Another thread can only add to a count, so the least is the benchmark's own.
  Tallies least_of_a_few(const std::string& name, const Samples& first) {
    constexpr int most_tries = 3;
    double before = count_in(first.front());
    double after = count_in(first.back());
    for (int tries = 1; tries < most_tries && before != after; ++tries) {
      const Samples again = sampler_.take(name, 0);
      if (!all_ran(again)) return {again.front().series, again.back().series};
      if (has_meter(again.front())) before = std::min(before, count_in(again.front()));
      if (has_meter(again.back())) after = std::min(after, count_in(again.back()));
    }
    return {Series{name, {before}}, Series{name, {after}}};
  }

  [[nodiscard]] bool has_meter(const Sample& sample) const {
    return sample.loop.counts.contains(metric_.name) && sample.loop.iterations > 0;
  }

  [[nodiscard]] double count_in(const Sample& sample) const {
    const double total = sample.loop.counts.at(metric_.name);
    return metric_.name == "peak-memory" ? total : total / sample.loop.iterations;
  }

  [[nodiscard]] std::optional<Change> judge(const std::string& name, const Tallies& tallies) const {
    const auto& [before, after] = tallies;
    if (!before && !after) return std::nullopt;
    if (std::optional<Change> absence = judge_absence(name, before, after)) return absence;
    return judge_exactly(name, before->times.front(), after->times.front(),
                         settings_.threshold_for(name, metric_));
  }

  const Side& old_side_;
  const Side& new_side_;
  const Metric& metric_;
  const Settings& settings_;
  bool& answers_compared_;
  SampleLimits limits_ = limits_from_now(settings_);
  Sampler sampler_;
  std::optional<Callgrind> old_callgrind_;
  std::optional<Callgrind> new_callgrind_;
};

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
  ExactCounter counter(old_side, new_side, metric, settings, comparison.answers_compared);
  // The starts of all the loops go first, since they are quick and show most regressions.
  std::vector<Change> changes;
  for (const std::string& name : names) {
    const auto start = unless_stopped([&] { return counter.count_start(name); });
    if (const auto change = start.value_or(not_measured(name))) changes.push_back(*change);
  }
  support::Progress progress;
  double done = 0;
  for (Change& each : changes) {
    progress.show(done++ / static_cast<double>(changes.size()), each.name);
    if (!each.change) continue;
    const auto whole = unless_stopped([&] { return counter.count_whole_run(each.name); });
    each = decided_by_whole_run(each, whole.value_or(std::nullopt));
  }
  return changes;
}

}  // namespace friends4::bench
