#include "verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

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

// Of the groups that are not empty.
std::vector<double> medians_of(const std::vector<std::vector<double>>& groups) {
  std::vector<double> medians;
  for (const std::vector<double>& group : groups) {
    if (!group.empty()) medians.push_back(median(group));
  }
  return medians;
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

PairedTest::PairedTest(std::string name, Rules rules, std::size_t layouts)
    : name_(std::move(name)), rules_(rules), by_layout_(layouts) {}

void PairedTest::add(std::size_t layout, const Series& old_side, const Series& new_side) {
  old_times_.push_back(time_of(on_the_clock_of(new_side, old_side)));
  by_layout_[layout].push_back(
      std::log(time_of(on_the_clock_of(old_side, new_side)) / old_times_.back()));
  wall_ratios_.push_back(wall_ratio(old_side, new_side));
  by_wall_clock_ = old_side.by_wall_clock || new_side.by_wall_clock;
}

void PairedTest::end_visit() {
  constexpr std::size_t visits_at_first_look = 16;
  if (++visits_ != visits_at_first_look << looks_) return;
  // These shares are 1/2, 1/6, 1/12 and so on, of half the risk. They never add up to more.
  ++looks_;
  const Change seen = look(rules_.risk / 2 / (looks_ * (looks_ + 1)));
  const Estimate& change = *seen.change;
  const bool precise = change.high - change.low <= 2 * rules_.precision * (1 + change.value);
  const bool well_clear_of_zero =
      change.low > rules_.threshold / 2 || change.high < -rules_.threshold / 2;
  const bool decided =
      seen.verdict == Verdict::same || (seen.verdict != Verdict::unsure && well_clear_of_zero);
  if (precise && decided) settled_ = seen;
}

// The sign test's widest interval misses the median once in 2^(pairs - 1) times.
std::size_t PairedTest::fewest_pairs() const {
  return static_cast<std::size_t>(2 - std::log2(rules_.risk / 2));
}

std::size_t PairedTest::pairs_missing() const {
  const std::size_t fewest_visits = std::min<std::size_t>(by_layout_.size(), 8);
  return std::max(fewest_pairs() - std::min(pairs(), fewest_pairs()),
                  fewest_visits - std::min(visits_, fewest_visits));
}

Change PairedTest::conclude() const {
  if (settled_) return *settled_;
  if (pairs() < fewest_pairs())
    return {.name = name_, .pairs = pairs(), .remark = std::string(not_measured)};
  return look(rules_.risk / 2);
}

Change PairedTest::look(double risk) const {
  std::vector<double> ratios;
  for (const std::vector<double>& layout : by_layout_)
    ratios.insert(ratios.end(), layout.begin(), layout.end());
  Estimate logs = median_interval(ratios, risk);
  if (by_layout_.size() > 1) {
    // More pairs do not average out the luck of a layout. Only more layouts do.
    const Estimate across = trimmed_mean_interval(medians_of(by_layout_), risk);
    logs = {logs.value, std::min(logs.low, across.low), std::max(logs.high, across.high)};
  }
  const Estimate change = from_logarithms(logs);
  // NEW's own median may come from calmer moments than OLD's, and then contradict the pairs.
  const double old_cost = median(old_times_);
  Change result{name_,    verdict_on(change, rules_.threshold), change,
                old_cost, old_cost * (1 + change.value),        pairs()};
  result.by_wall_clock = by_wall_clock_;
  result.wall_change = median(wall_ratios_) - 1;
  split_noise_from_layouts(result);
  if (result.verdict == Verdict::unsure)
    say_what_would_settle(result, rules_.threshold, "--seconds");
  return result;
}

void PairedTest::split_noise_from_layouts(Change& result) const {
  // These hold for normal values.
  constexpr double deviations_in_median_error = 1.48;
  constexpr double variance_of_median_to_mean = std::numbers::pi / 2;
  const std::vector<double> medians = medians_of(by_layout_);
  const double pairs_in_layout = static_cast<double>(pairs()) / static_cast<double>(medians.size());
  if (pairs_in_layout < 4) return;
  std::vector<double> errors;
  for (const std::vector<double>& layout : by_layout_) {
    const double middle = layout.empty() ? 0 : median(layout);
    for (const double ratio : layout) errors.push_back(std::abs(ratio - middle));
  }
  result.noise = deviations_in_median_error * median(errors);
  const double seen_variance = std::pow(summarise(medians).deviation, 2);
  const double variance_from_noise =
      variance_of_median_to_mean * std::pow(result.noise, 2) / pairs_in_layout;
  result.layout_spread = std::sqrt(std::max(seen_variance - variance_from_noise, 0.0));
}

std::optional<Change> judge_absence(const std::string& name, const std::optional<Series>& old_side,
                                    const std::optional<Series>& new_side) {
  if (!new_side) return Change{name, Verdict::removed};
  if (old_side && old_side->failure && new_side->failure)
    return Change{.name = name, .remark = "not timed on either side: " + *new_side->failure};
  if (new_side->failure)
    return Change{.name = name, .verdict = Verdict::failed, .remark = *new_side->failure};
  if (!old_side) return Change{name, Verdict::added};
  // No alarm, or the change that mends a benchmark could never pass.
  if (old_side->failure)
    return Change{.name = name, .remark = "needs an OLD on which it runs: " + *old_side->failure};
  if (!old_side->has_times() || !new_side->has_times())
    return Change{.name = name, .remark = std::string(not_measured)};
  return std::nullopt;
}

bool fail_on_other_checksum(const Series& old_side, Series& new_side, const std::string& counter) {
  if (!old_side.counters.contains(counter) || !new_side.counters.contains(counter) ||
      old_side.iterations != new_side.iterations)
    return false;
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

}  // namespace friends4::bench
