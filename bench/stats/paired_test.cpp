#include "paired_test.hpp"

#include <algorithm>
#include <numbers>

namespace friends4::bench {
namespace {

// Of the groups that are not empty.
std::vector<double> medians_of(const std::vector<std::vector<double>>& groups) {
  std::vector<double> medians;
  for (const std::vector<double>& group : groups) {
    if (!group.empty()) medians.push_back(median(group));
  }
  return medians;
}

}  // namespace

PairedTest::PairedTest(std::string name, Rules rules, std::size_t layouts)
    : name_(std::move(name)), rules_(rules), by_layout_(layouts) {}

void PairedTest::add(std::size_t layout, Costs costs) {
  old_times_.push_back(costs.before);
  by_layout_[layout].push_back(costs.log_ratio());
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
  return pairs() < fewest_pairs() ? not_measured(name_) : look(rules_.risk / 2);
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
  split_noise_from_layouts(result);
  if (result.verdict == Verdict::unsure)
    say_what_would_settle(result, rules_.threshold, "--seconds");
  return result;
}

void PairedTest::split_noise_from_layouts(Change& result) const {
  // This holds for normal values.
  constexpr double variance_of_median_to_mean = std::numbers::pi / 2;
  const std::vector<double> medians = medians_of(by_layout_);
  const double pairs_in_layout = static_cast<double>(pairs()) / static_cast<double>(medians.size());
  if (pairs_in_layout < 4) return;
  std::vector<double> errors;
  for (const std::vector<double>& layout : by_layout_) {
    const double middle = layout.empty() ? 0 : median(layout);
    for (const double ratio : layout) errors.push_back(ratio - middle);
  }
  result.noise = robust_deviation(errors);
  const double seen_variance = std::pow(summarise(medians).deviation, 2);
  const double variance_from_noise =
      variance_of_median_to_mean * std::pow(result.noise, 2) / pairs_in_layout;
  result.layout_spread = std::sqrt(std::max(seen_variance - variance_from_noise, 0.0));
}

}  // namespace friends4::bench
