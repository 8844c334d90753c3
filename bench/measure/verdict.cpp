#include "verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/support/ending.hpp"
#include "core/support/mapped.hpp"

namespace friends4::bench {
namespace {

double wall_ratio(const Series& old_side, const Series& new_side) {
  if (old_side.wall_times.empty() || new_side.wall_times.empty()) return 1;
  return median(new_side.wall_times) / median(old_side.wall_times);
}

Summary summarise_logarithms(const Series& series) {
  if (series.times.empty()) {
    const Summary& given = *series.aggregates;
    return {std::log(given.mean), given.deviation / given.mean, given.count};
  }
  return summarise(mapped(series.times, [](double time) { return std::log(time); }));
}

}  // namespace

double time_of(const Series& series) {
  return series.times.empty() ? series.aggregates->mean : median(series.times);
}

Series on_the_clock_of(const Series& other, Series series) {
  if (other.by_wall_clock && !series.wall_times.empty()) series.times = series.wall_times;
  return series;
}

std::optional<Change> judge_absence(const std::string& name, const std::optional<Series>& old_side,
                                    const std::optional<Series>& new_side) {
  if (!new_side) return Change{name, Verdict::removed};
  if (!old_side && (!new_side->failure || new_side->skipped))
    return Change{
        .name = name, .verdict = Verdict::added, .remark = new_side->failure.value_or("")};
  if (old_side && old_side->failure && new_side->failure) {
    return Change{.name = name,
                  .remark = "not timed on either side: " + *new_side->failure,
                  .gap = Gap::fails_in_both};
  }
  if (new_side->failure)
    return Change{.name = name, .verdict = Verdict::failed, .remark = *new_side->failure};
  // No alarm, or the change that mends a benchmark could never pass.
  if (old_side->failure) {
    return Change{.name = name,
                  .remark = "needs an OLD on which it runs: " + *old_side->failure,
                  .gap = Gap::fails_in_old};
  }
  if (!old_side->has_times() || !new_side->has_times()) return not_measured(name);
  return std::nullopt;
}

bool fail_on_other_checksum(const Series& old_side, Series& new_side, const std::string& counter) {
  if (!old_side.counters.contains(counter) || new_side.failure) return false;
  if (!new_side.counters.contains(counter) || std::isnan(new_side.counters[counter].back())) {
    new_side.failure = fmt::format("its counter '{}' is missing or not a number", counter);
    return true;
  }
  if (old_side.iterations != new_side.iterations) return false;
  if (old_side.counters.at(counter).back() != new_side.counters.at(counter).back())
    new_side.failure = fmt::format("its answers differ from OLD's, by the counter '{}'", counter);
  return true;
}

Change judge_exactly(const std::string& name, double before, double after, double threshold) {
  const double change = (after - before) / (before > 0 ? before : 1);
  const Estimate exact{change, change, change};
  return {name, verdict_on(exact, threshold), exact, before, after};
}

Change judge_unpaired(const Series& old_side, const Series& new_side, Rules rules) {
  const Summary before = summarise_logarithms(on_the_clock_of(new_side, old_side));
  const Summary after = summarise_logarithms(on_the_clock_of(old_side, new_side));
  const Estimate change = from_logarithms(difference_interval(before, after, rules.risk));
  Change result{new_side.name, verdict_on(change, rules.threshold), change, std::exp(before.mean),
                std::exp(after.mean)};
  result.by_wall_clock = old_side.by_wall_clock || new_side.by_wall_clock;
  result.wall_change = wall_ratio(old_side, new_side) - 1;
  if (std::min(before.count, after.count) < 2) {
    result.shortfall = INFINITY;
    result.remark = "repetitions are needed: run with --benchmark_repetitions=10";
  } else if (result.verdict == Verdict::unsure) {
    say_what_would_settle(result, rules.threshold, "repetitions");
  }
  return result;
}

std::optional<double> overall_change(const std::vector<Change>& changes) {
  std::vector<double> logs;
  for (const Change& each : changes) {
    if (each.change && each.metric.is_time()) logs.push_back(std::log1p(each.change->value));
  }
  return logs.empty() ? std::nullopt : std::optional(std::expm1(mean(logs)));
}

int exit_status(std::span<const Change> changes, bool strict) {
  const auto any_is = [&](Verdict verdict) {
    return std::ranges::count(changes, verdict, &Change::verdict) > 0;
  };
  const auto any_has = [&](Gap gap) { return std::ranges::count(changes, gap, &Change::gap) > 0; };
  const bool any_ran =
      any_has(Gap::out_of_time) || any_has(Gap::fails_in_old) ||
      std::ranges::any_of(changes, [](const Change& each) { return each.change.has_value(); });

  if (any_is(Verdict::failed) || any_is(Verdict::slower)) return support::exit_finding;
  if (any_has(Gap::does_not_build))
    throw std::runtime_error("the last commit does not build, so it was not measured");
  if (any_has(Gap::fails_in_both) && !any_ran)
    throw std::runtime_error("nothing was timed: every benchmark fails or skips on both sides");
  return strict && any_is(Verdict::unsure) ? support::exit_finding : support::exit_ok;
}

}  // namespace friends4::bench
