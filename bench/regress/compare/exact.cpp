#include "exact.hpp"

#include <algorithm>

#include "bench/regress/sample/callgrind.hpp"
#include "bench/regress/sample/sampler.hpp"
#include "bench/report/figures.hpp"
#include "budget.hpp"
#include "core/support/terminal.hpp"

namespace friends4::bench {
namespace {

/// A side's count as the one value of a series, or its failure. Nothing if it lacks the benchmark.
using Tally = std::optional<Series>;
using Tallies = std::pair<Tally, Tally>;

/// Counts at native speed, with the meters of a worker.
class NativeMeter {
 public:
  NativeMeter(const Side& old_side, const Side& new_side, const Metric& metric,
              const SampleLimits& limits)
      : metric_(metric),
        sampler_({&old_side, &new_side}, limits,
                 metric.is_of_heap() ? Meter::heap : Meter::instructions) {}

  /// Nothing if this machine or program has no such meter.
  std::optional<Tallies> count(const std::string& name) {
    // Another thread can only add to a count, so the least of a few is the benchmark's own.
    constexpr int tries = 3;
    Tallies least;
    for (int attempt = 0; attempt < tries; ++attempt) {
      const std::vector<Sample> samples = sampler_.take(name, 0);
      if (!keep_least(least.first, samples.front()) || !keep_least(least.second, samples.back()))
        return std::nullopt;
    }
    return least;
  }

 private:
  bool keep_least(Tally& least, const Sample& sample) const {
    if (!sample.series || sample.series->failure) {
      least = sample.series;
      return true;
    }
    const auto total = sample.loop.counts.find(metric_.name);
    if (total == sample.loop.counts.end()) return false;
    const double count =
        metric_.name == "peak-memory" ? total->second : total->second / sample.loop.iterations;
    if (!least || (!least->failure && count < least->times.front()))
      least = Series{sample.series->name, {count}};
    return true;
  }

  const Metric& metric_;
  Sampler sampler_;
};

Tally instructions_of(const std::string& name, const std::optional<CountedLoop>& loop) {
  if (!loop) return std::nullopt;
  return Series{.name = name, .times = {loop->instructions()}, .failure = loop->failure};
}

/// Uses the native meter where there is one, and else Callgrind for instructions.
class ExactCounter {
 public:
  ExactCounter(const Side& old_side, const Side& new_side, const Metric& metric,
               const SampleLimits& limits)
      : old_side_(old_side),
        new_side_(new_side),
        metric_(metric),
        limits_(limits),
        native_(std::in_place, old_side, new_side, metric, limits) {}

  Tallies count(const std::string& name) {
    if (native_) {
      if (const std::optional<Tallies> tallies = native_->count(name)) return *tallies;
      if (metric_.is_of_heap()) {
        throw CannotCount(
            fmt::format("--metric {} needs a worker, and an allocator that is a shared library "
                        "with no operator new of its own. "
                        "Compare revisions, or link Google Benchmark as a shared library",
                        metric_.name));
      }
      native_.reset();
      old_callgrind_.emplace(old_side_, limits_);
      new_callgrind_.emplace(new_side_, limits_);
    }
    const CountedPair pair = count_both(*old_callgrind_, *new_callgrind_, name);
    return {instructions_of(name, pair.before), instructions_of(name, pair.after)};
  }

 private:
  const Side& old_side_;
  const Side& new_side_;
  const Metric& metric_;
  SampleLimits limits_;
  std::optional<NativeMeter> native_;
  std::optional<Callgrind> old_callgrind_;
  std::optional<Callgrind> new_callgrind_;
};

}  // namespace

std::vector<Change> compare_exactly(Comparison& comparison, const Side& old_side,
                                    const Side& new_side, const std::vector<std::string>& names,
                                    const Metric& metric, const Settings& settings) {
  const SampleLimits limits = limits_from_now(settings);
  ExactCounter counter(old_side, new_side, metric, limits);
  Sampler answers({&old_side, &new_side}, limits);
  const auto count_if_answers_agree = [&](const std::string& name) -> Tallies {
    if (settings.checksum.empty()) return counter.count(name);
    std::vector<Sample> samples = answers.take(name, 0);
    Tally& before = samples.front().series;
    Tally& after = samples.back().series;
    if (before && after)
      comparison.answers_compared |= fail_on_other_checksum(*before, *after, settings.checksum);
    return after && after->failure ? Tallies{before, after} : counter.count(name);
  };
  if (!settings.progress)
    support::note(
        fmt::format("Counting {} in {}", metric.name, counted(names.size(), "benchmark")));
  support::Progress progress;
  std::vector<Change> changes;
  for (const std::string& name : names) {
    progress.show(static_cast<double>(changes.size()) / static_cast<double>(names.size()), name);
    const std::optional<Tallies> tallies =
        unless_stopped([&] { return count_if_answers_agree(name); });
    const auto& [before, after] = tallies.value_or(Tallies{Series{name}, Series{name}});
    if (!before && !after) continue;
    const std::optional<Change> absence = judge_absence(name, before, after);
    changes.push_back(absence ? *absence
                              : judge_exactly(name, before->times.front(), after->times.front(),
                                              settings.threshold_for(name, metric)));
  }
  return changes;
}

}  // namespace friends4::bench
