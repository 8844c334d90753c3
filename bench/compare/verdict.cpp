#include "verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace friends4::bench {
namespace {

constexpr std::size_t first_look = 16;

Estimate from_logarithms(const Estimate& logs) {
  return {std::expm1(logs.value), std::expm1(logs.low), std::expm1(logs.high)};
}

// An alarm needs a change that is surely there and probably past the threshold. To ask that it be
// surely past would miss 3% under a threshold of 2% for want of time.
Verdict verdict_on(const Estimate& change, double threshold) {
  if (change.low > 0 && change.value > threshold) return Verdict::slower;
  if (change.high < 0 && change.value < -threshold) return Verdict::faster;
  if (change.low >= -threshold && change.high <= threshold) return Verdict::same;
  return Verdict::unsure;
}

// An interval narrows with the square root of the number of measurements.
std::string what_would_settle(const Estimate& change, double threshold, std::string_view more_of) {
  const double reach = std::max(change.high - change.value, change.value - change.low);
  if (!std::isfinite(reach)) return fmt::format("needs more {}: too few for an interval", more_of);
  const double size = std::abs(change.value);
  const double times = std::pow(reach / (size > threshold ? size : threshold - size), 2);
  const std::string wider =
      fmt::format("--threshold {:.0f}", std::ceil(100 * std::max(change.high, -change.low)));
  return times < 100 ? fmt::format("needs about {:.0f}x the {}, or {}", std::ceil(times + 0.5),
                                   more_of, wider)
                     : "needs " + wider;
}

Summary summarise_logarithms(const Series& series) {
  if (series.times.empty()) {
    const Aggregates& given = *series.aggregates;
    return {std::log(given.mean), given.deviation / given.mean, given.repetitions};
  }
  std::vector<double> logs(series.times.size());
  std::ranges::transform(series.times, logs.begin(), [](double time) { return std::log(time); });
  return summarise(logs);
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 7> names{"failed", "slower", "unsure", "removed",
                                                  "added",  "same",   "faster"};
  return names[static_cast<std::size_t>(verdict)];
}

PairedTest::PairedTest(std::string name, Rules rules, std::size_t layouts)
    : name_(std::move(name)), rules_(rules), by_layout_(layouts) {}

void PairedTest::add(double old_time, double new_time) {
  by_layout_[next_layout()].push_back(std::log(new_time / old_time));
  old_times_.push_back(old_time);
  new_times_.push_back(new_time);
  if (old_times_.size() != first_look << looks_) return;
  // These shares are 1/2, 1/6, 1/12 and so on, of half the risk. They never add up to more.
  ++looks_;
  const Change seen = look(rules_.risk / 2 / (looks_ * (looks_ + 1)));
  if (seen.verdict == Verdict::same || seen.change->low > rules_.threshold ||
      seen.change->high < -rules_.threshold)
    settled_ = seen;
}

Change PairedTest::conclude() const { return settled_ ? *settled_ : look(rules_.risk / 2); }

Change PairedTest::look(double risk) const {
  std::vector<double> ratios;
  std::vector<double> layout_medians;
  for (const std::vector<double>& layout : by_layout_) {
    ratios.insert(ratios.end(), layout.begin(), layout.end());
    if (!layout.empty()) layout_medians.push_back(median(layout));
  }
  Estimate logs = median_interval(ratios, risk);
  if (by_layout_.size() > 1) {
    // More pairs do not average out the luck of a layout. Only more layouts do.
    const Estimate across = trimmed_mean_interval(layout_medians, risk);
    logs = {logs.value, std::min(logs.low, across.low), std::max(logs.high, across.high)};
  }
  const Estimate change = from_logarithms(logs);
  const Verdict verdict = verdict_on(change, rules_.threshold);
  return {
      name_,
      verdict,
      change,
      median(old_times_),
      median(new_times_),
      ratios.size(),
      verdict == Verdict::unsure ? what_would_settle(change, rules_.threshold, "--seconds") : ""};
}

std::optional<Change> judge_absence(const std::string& name, const Series* old_side,
                                    const Series* new_side) {
  if (new_side == nullptr) return Change{name, Verdict::removed};
  if (old_side != nullptr && old_side->skipped && new_side->skipped) {
    return Change{.name = name, .remark = "skipped on both sides: " + *new_side->failure};
  }
  if (new_side->failure)
    return Change{.name = name, .verdict = Verdict::failed, .remark = *new_side->failure};
  if (old_side == nullptr) return Change{name, Verdict::added};
  // No alarm, or the change that mends a benchmark could never pass.
  if (old_side->failure)
    return Change{.name = name, .remark = "needs an OLD on which it runs: " + *old_side->failure};
  return std::nullopt;
}

Change judge_unpaired(const Series& old_side, const Series& new_side, Rules rules) {
  const Summary before = summarise_logarithms(old_side);
  const Summary after = summarise_logarithms(new_side);
  const Estimate change = from_logarithms(difference_interval(before, after, rules.risk));
  Change result{new_side.name, verdict_on(change, rules.threshold), change, std::exp(before.mean),
                std::exp(after.mean)};
  if (std::min(before.count, after.count) < 2) {
    result.remark = "repetitions are needed: run with --benchmark_repetitions=10";
  } else if (result.verdict == Verdict::unsure) {
    result.remark = what_would_settle(change, rules.threshold, "repetitions");
  }
  return result;
}

std::optional<double> overall_change(const std::vector<Change>& changes) {
  std::vector<double> logs;
  for (const Change& each : changes) {
    if (each.change) logs.push_back(std::log1p(each.change->value));
  }
  return logs.empty() ? std::nullopt : std::optional(std::expm1(mean(logs)));
}

}  // namespace friends4::bench
