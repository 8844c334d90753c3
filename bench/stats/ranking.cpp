#include "ranking.hpp"

#include <map>

namespace friends4::bench::ranking {
namespace {

using Cases = std::vector<const Case*>;
using Names = std::vector<std::string>;

bool is_ranked(const Contender& contender) {
  return contender.is_running() && !contender.costs.invocations.empty();
}

const Contender* ranked_in(const Case& of, const std::string& name) {
  const auto found = std::ranges::find(of.contenders, name, &Contender::name);
  return found != of.contenders.end() && is_ranked(*found) ? &*found : nullptr;
}

double cost_in(const Case& of, const std::string& name) {
  return of.costs_of(*ranked_in(of, name)).usual_cost();
}

// If the two never ran together, it returns the ratio of their costs with infinite bounds.
Difference difference_in(const Case& of, const std::string& base, const std::string& rival) {
  const auto paired = of.difference(*ranked_in(of, base), *ranked_in(of, rival));
  if (paired) return *paired;
  const Estimate unpaired{std::log(cost_in(of, rival) / cost_in(of, base)), -INFINITY, INFINITY};
  return {unpaired, unpaired};
}

Cases those_with(const std::string& name, const Cases& cases) {
  return filtered(cases, [&](const Case* each) { return ranked_in(*each, name) != nullptr; });
}

/// Ranks the contenders that ran in every one of some cases, by their means over those cases.
class Field {
 public:
  Field(Cases cases, const Method& method) : cases_(std::move(cases)), method_(method) {
    rules_.threshold = mean_of([](const Case& each) { return each.rules.threshold; });
    rules_.layout_luck = mean_of([](const Case& each) { return each.rules.layout_luck; });
    for (const Contender& each : cases_.front()->contenders) {
      if (those_with(each.name, cases_) == cases_) names_.push_back(each.name);
    }
    std::ranges::stable_sort(names_, {}, [&](const std::string& name) {
      return mean_of([&](const Case& each) { return ranked_in(each, name)->tie_breaker; });
    });
  }

  Standings standings() {
    if (names_.empty()) return {.cases = cases_.size()};
    const std::string pick = choose_pick();
    const std::string& base =
        std::ranges::count(names_, method_.baseline) > 0 ? method_.baseline : pick;
    Standings result{pick, {}, cases_.size(), base};
    for (const std::string& name : best_first(pick))
      result.entries.push_back(entry_of(name, pick, base));
    return result;
  }

 private:
  [[nodiscard]] double mean_of(const std::function<double(const Case&)>& figure) const {
    return mean(mapped(cases_, [&](const Case* each) { return figure(*each); }));
  }

  // Returns the geometric mean of a contender's own costs, which are not paired with any other's.
  [[nodiscard]] double own_cost(const std::string& name) const {
    if (cases_.size() == 1) return cost_in(*cases_[0], name);
    return std::exp(mean_of([&](const Case& each) { return std::log(cost_in(each, name)); }));
  }

  // Returns the mean of the cases' differences. It is cached, since sorting asks for it often.
  const Difference& difference(const std::string& base, const std::string& rival) {
    const auto [found, is_new] = differences_.try_emplace({base, rival});
    Difference& sum = found->second;
    if (!is_new || base == rival) return sum;
    for (const Case* each : cases_) {
      const Difference part = method_.is_exact
                                  ? judge_exactly(cost_in(*each, base), cost_in(*each, rival))
                                  : difference_in(*each, base, rival);
      if (cases_.size() == 1) return sum = part;
      for (const auto level : {&Difference::bounds, &Difference::alarm_bounds}) {
        for (const auto end : {&Estimate::value, &Estimate::low, &Estimate::high})
          sum.*level.*end += part.*level.*end / static_cast<double>(cases_.size());
      }
    }
    return sum;
  }

  double log_ratio(const std::string& base, const std::string& rival) {
    return difference(base, rival).bounds.value;
  }

  Names best_first(const std::string& base) {
    Names sorted = names_;
    std::ranges::stable_sort(sorted, {}, [&](const auto& name) { return log_ratio(base, name); });
    return sorted;
  }

  // The costs were measured at different moments, so they only give a first leader. Paired ratios
  // then decide. Noisy ones may form a cycle, so the number of tries is limited.
  std::string choose_pick() {
    std::string leader = std::ranges::min(names_, {}, std::bind_front(&Field::own_cost, this));
    for (std::size_t tries = 0; tries < names_.size(); ++tries) leader = best_first(leader).front();
    if (leader != method_.wrapper || names_.size() == 1) return leader;
    const Names order = best_first(leader);
    const std::string& next = order[order.front() == leader ? 1 : 0];
    return log_ratio(leader, next) < std::log1p(rules_.threshold) ? next : leader;
  }

  // A noisy cost is given as the pick's times their paired ratio, so that costs and ratios agree.
  Entry entry_of(const std::string& name, const std::string& pick, const std::string& base) {
    const Difference& behind = difference(pick, name);
    const bool has_ratio = !method_.is_exact && !has_a_zero(pick) && !has_a_zero(name);
    const double cost = has_ratio ? own_cost(pick) * std::exp(behind.bounds.value) : own_cost(name);
    return {name, cost, ratio_of(name, pick, base), behind.verdict(rules_), behind};
  }

  [[nodiscard]] bool has_a_zero(const std::string& name) const {
    return std::ranges::any_of(cases_, [&](const Case* each) {
      return method_.metric.value_of(cost_in(*each, name)) == 0;
    });
  }

  Estimate ratio_of(const std::string& name, const std::string& pick, const std::string& base) {
    const Estimate& direct = difference(base, name).bounds;
    if (has_a_zero(name) != has_a_zero(base)) {
      const double ratio = cases_.size() == 1 && direct.value < 0 ? 0 : INFINITY;
      return {ratio, ratio, ratio};
    }
    // Noisy ratios go by way of the pick, which keeps them in the same order as the costs.
    const double value = method_.is_exact || has_a_zero(pick)
                             ? direct.value
                             : log_ratio(pick, name) - log_ratio(pick, base);
    return {std::exp(value), std::exp(std::min(direct.low, value)),
            std::exp(std::max(direct.high, value))};
  }

  Cases cases_;
  const Method& method_;
  Rules rules_;
  Names names_;
  std::map<std::pair<std::string, std::string>, Difference> differences_;
};

// Looks for a contender that misses some cases, but beats the overall pick in the rest. Those that
// win the most cases are tried first.
Standings best_where_it_runs(const Cases& cases, const Ranking& ranking) {
  std::map<std::string, int> wins;
  for (const RankedCase& each : ranking.cases) {
    if (!each.pick.empty() && ranking.overall.find(each.pick) == nullptr) ++wins[each.pick];
  }
  Names winners = mapped(wins, [](const auto& each) { return each.first; });
  std::ranges::stable_sort(winners, std::greater(), [&](const auto& name) { return wins[name]; });
  for (const std::string& name : winners) {
    const Cases own = those_with(name, cases);
    if (own.empty() || ranking.failed.contains(name)) continue;
    Standings there = Field(own, ranking.method).standings();
    if (there.pick == name && !there.is_tied(ranking.overall.pick)) return there;
  }
  return {};
}

}  // namespace

const Entry* Standings::find(const std::string& name) const {
  const auto found = std::ranges::find(entries, name, &Entry::name);
  return found == entries.end() ? nullptr : &*found;
}

bool Standings::is_tied(const std::string& name) const {
  return name != pick && find(name) != nullptr && find(name)->verdict != Verdict::slower;
}

std::vector<std::string> Standings::tied() const {
  return filtered(mapped(entries, &Entry::name), std::bind_front(&Standings::is_tied, this));
}

std::optional<double> Standings::lead(const std::string& faster, const std::string& slower) const {
  if (find(faster) == nullptr || find(slower) == nullptr) return std::nullopt;
  const double ratio = find(slower)->ratio.value / find(faster)->ratio.value;
  return std::isnormal(ratio) ? std::optional(ratio) : std::nullopt;
}

std::string Standings::runner_up() const {
  const auto found = std::ranges::find(entries, Verdict::slower, &Entry::verdict);
  return found == entries.end() ? "" : found->name;
}

std::string leader_of(const Case& of) { return Field({&of}, {of.metric}).standings().pick; }

Ranking rank(const std::vector<Case>& cases, const Method& method) {
  Ranking ranking{method};
  Cases counted;
  for (const Case& each : cases) {
    RankedCase ranked{Field({&each}, method).standings(), each.parts, each.contenders};
    std::erase_if(ranked.unranked, is_ranked);
    for (Contender& out : ranked.unranked) {
      if (out.is_running()) out.drop(Status::out_of_time, "not measured in the time");
      if (out.status == Status::failed) ranking.failed.insert(out.name);
    }
    if (each.counts_overall && !ranked.entries.empty()) counted.push_back(&each);
    ranking.cases.push_back(std::move(ranked));
  }
  if (counted.empty()) return ranking;
  ranking.overall = Field(counted, method).standings();
  ranking.where_it_runs = best_where_it_runs(counted, ranking);
  return ranking;
}

}  // namespace friends4::bench::ranking
