#include "duel.hpp"

#include <algorithm>

#include "core/support/mapped.hpp"

namespace friends4::bench::ranking {
namespace {

std::vector<double> all_costs(const Contender& contender) {
  return mapped(contender.costs, [](const auto& each) { return each.second; });
}

Estimate logarithms_of(const Estimate& change) {
  return {std::log1p(change.value), std::log1p(change.low), std::log1p(change.high)};
}

// For too few rounds to give an interval: all that was seen, and twice that for what was not.
Gap gap_by_ranges(const Contender& base, const Contender& rival) {
  const auto own = std::ranges::minmax(all_costs(base));
  const auto other = std::ranges::minmax(all_costs(rival));
  return {{std::log(median(all_costs(rival)) / median(all_costs(base))),
           std::log(other.min / own.max / 2), std::log(2 * other.max / own.min)},
          "too few rounds for a close interval"};
}

}  // namespace

Gap exact_gap(const Contender& base, const Contender& rival) {
  const double own = base.costs.rbegin()->second;
  const double other = rival.costs.rbegin()->second;
  const double more = own == 0 || other == 0 ? 1 : 0;
  const double logarithm = std::log((other + more) / (own + more));
  return {{logarithm, logarithm, logarithm}};
}

Duel::Duel(const Case& of, const Contender& base, const Contender& rival, Rules rules)
    : forward_(rival.name, rules, of.layouts),
      backward_(base.name, rules, of.layouts),
      by_ranges_(gap_by_ranges(base, rival)) {
  for (Evidence* evidence : {&forward_, &backward_}) {
    std::optional<std::size_t> start;
    for (const auto& [number, cost] : rival.costs) {
      if (!base.costs.contains(number)) continue;
      Costs costs{base.costs.at(number), cost};
      if (evidence == &backward_) std::swap(costs.before, costs.after);
      const Round& round = of.rounds[number];
      if (round.length != Round::Length::brief) {
        evidence->add_whole(costs, round.length == Round::Length::whole_on_one_core);
        continue;
      }
      if (start && start != round.start) evidence->end_visit();
      evidence->add_short(round.layout, costs, start != round.start);
      start = round.start;
    }
    if (start) evidence->end_visit();
  }
}

Gap Duel::gap() const {
  const Change forward = forward_.conclude();
  const Change backward = backward_.conclude();
  if (!forward.change || !backward.change) return by_ranges_;
  if (!forward.shown_by.empty()) return {logarithms_of(*forward.change), forward.shown_by};
  const Estimate reverse = logarithms_of(*backward.change);
  if (!backward.shown_by.empty())
    return {{-reverse.value, -reverse.high, -reverse.low}, backward.shown_by};

  const Estimate logs = logarithms_of(*forward.change);
  if (whole_run_need() != WholeRunNeed::verdict) return {logs};
  return {{logs.value, std::min(logs.low, 0.0), std::max(logs.high, 0.0)},
          "whole runs may disagree"};
}

double usual_cost(const Case& of, const Contender& contender) {
  std::vector<double> whole;
  for (const auto& [number, cost] : contender.costs) {
    if (of.rounds[number].length != Round::Length::brief) whole.push_back(cost);
  }
  return whole.empty() ? median(all_costs(contender)) : mean(whole);
}

}  // namespace friends4::bench::ranking
