#include "verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace friends4::bench {
namespace {

// No real change is larger, and the reports need a finite one.
Estimate from_logarithms(const Estimate& logs) {
  return {std::expm1(std::clamp(logs.value, -30.0, 30.0)), std::expm1(std::min(logs.low, 30.0)),
          std::expm1(logs.high)};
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
void say_what_would_settle(Change& open, double threshold, std::string_view more_of) {
  const Estimate& change = *open.change;
  const double reach = std::max(change.high - change.value, change.value - change.low);
  const double size = std::abs(change.value);
  open.shortfall = std::pow(reach / (size > threshold ? size : threshold - size), 2);
  open.remark = open.shortfall < 100 ? fmt::format("it needs about {:.0f}x the {}",
                                                   std::ceil(open.shortfall + 0.5), more_of)
                                     : fmt::format("it needs many times the {}", more_of);
}

double wall_ratio(const Series& old_side, const Series& new_side) {
  if (old_side.wall_times.empty() || new_side.wall_times.empty()) return 1;
  return median(new_side.wall_times) / median(old_side.wall_times);
}

// Where one side has only the wall clock, the other must use it too.
Series on_the_clock_of(const Series& other, Series series) {
  if (other.by_wall_clock && !series.wall_times.empty()) series.times = series.wall_times;
  return series;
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

double time_of(const Series& series) {
  return series.times.empty() ? series.aggregates->mean : median(series.times);
}

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 7> names{"failed", "slower", "unsure", "removed",
                                                  "added",  "same",   "faster"};
  return names[static_cast<std::size_t>(verdict)];
}

PairedTest::PairedTest(std::string name, Rules rules, std::size_t layouts, std::size_t burst)
    : name_(std::move(name)),
      rules_(rules),
      first_look_(std::max<std::size_t>(16, layouts * burst)),
      by_layout_(layouts) {}

void PairedTest::add(std::size_t layout, const Series& old_side, const Series& new_side) {
  old_times_.push_back(time_of(on_the_clock_of(new_side, old_side)));
  by_layout_[layout].push_back(
      std::log(time_of(on_the_clock_of(old_side, new_side)) / old_times_.back()));
  wall_ratios_.push_back(wall_ratio(old_side, new_side));
  by_wall_clock_ = old_side.by_wall_clock || new_side.by_wall_clock;
  if (pairs() != first_look_ << looks_) return;
  // These shares are 1/2, 1/6, 1/12 and so on, of half the risk. They never add up to more.
  ++looks_;
  const Change seen = look(rules_.risk / 2 / (looks_ * (looks_ + 1)));
  const bool clear =
      seen.change->low > rules_.threshold / 2 || seen.change->high < -rules_.threshold / 2;
  if (seen.change->high - seen.change->low > 2 * rules_.precision * (1 + seen.change->value))
    return;
  if (seen.verdict == Verdict::same || (seen.verdict != Verdict::unsure && clear)) settled_ = seen;
}

// The sign test's widest interval misses the median once in 2^(pairs - 1) times.
bool PairedTest::has_interval() const {
  const std::size_t layouts = std::min<std::size_t>(by_layout_.size(), 16);
  return !by_layout_[layouts - 1].empty() &&
         std::exp2(1 - static_cast<double>(pairs())) < rules_.risk / 2;
}

Change PairedTest::conclude() const { return settled_ ? *settled_ : look(rules_.risk / 2); }

Change PairedTest::look(double risk) const {
  std::vector<double> ratios;
  std::vector<double> layout_medians;
  std::vector<double> errors;
  for (const std::vector<double>& layout : by_layout_) {
    ratios.insert(ratios.end(), layout.begin(), layout.end());
    if (layout.empty()) continue;
    layout_medians.push_back(median(layout));
    for (const double ratio : layout) errors.push_back(std::abs(ratio - layout_medians.back()));
  }
  Estimate logs = median_interval(ratios, risk);
  if (by_layout_.size() > 1) {
    // More pairs do not average out the luck of a layout. Only more layouts do.
    const Estimate across = trimmed_mean_interval(layout_medians, risk);
    logs = {logs.value, std::min(logs.low, across.low), std::max(logs.high, across.high)};
  }
  const Estimate change = from_logarithms(logs);
  // NEW's own median may come from calmer moments than OLD's, and then contradict the pairs.
  const double old_time = median(old_times_);
  Change result{name_,    verdict_on(change, rules_.threshold), change,
                old_time, old_time * (1 + change.value),        pairs()};
  result.by_wall_clock = by_wall_clock_;
  result.wall_change = median(wall_ratios_) - 1;
  if (const double each = static_cast<double>(pairs()) / static_cast<double>(by_layout_.size());
      each >= 4) {
    // For normal values: the deviation is 1.48 median errors,
    // and a median's variance pi/2 a mean's.
    result.noise = 1.48 * median(errors);
    const double between = summarise(layout_medians).deviation;
    result.layout_spread =
        std::sqrt(std::max(between * between - 1.57 * result.noise * result.noise / each, 0.0));
  }
  if (result.verdict == Verdict::unsure)
    say_what_would_settle(result, rules_.threshold, "--seconds");
  return result;
}

std::optional<Change> judge_absence(const std::string& name, const Series* old_side,
                                    const Series* new_side) {
  if (new_side == nullptr) return Change{name, Verdict::removed};
  if (old_side != nullptr && old_side->skipped && new_side->skipped) {
    return Change{.name = name, .remark = "not timed on either side: " + *new_side->failure};
  }
  if (new_side->failure)
    return Change{.name = name, .verdict = Verdict::failed, .remark = *new_side->failure};
  if (old_side == nullptr) return Change{name, Verdict::added};
  // No alarm, or the change that mends a benchmark could never pass.
  if (old_side->failure)
    return Change{.name = name, .remark = "needs an OLD on which it runs: " + *old_side->failure};
  if (old_side->checksum != new_side->checksum)
    return Change{
        .name = name, .verdict = Verdict::failed, .remark = "its answers differ from OLD's"};
  return std::nullopt;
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
    if (each.change) logs.push_back(std::log1p(each.change->value));
  }
  return logs.empty() ? std::nullopt : std::optional(std::expm1(mean(logs)));
}

}  // namespace friends4::bench
