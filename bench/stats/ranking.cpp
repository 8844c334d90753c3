#include "ranking.hpp"

#include <map>

namespace friends4::bench::ranking {
namespace {

using Cases = std::vector<const Case*>;
using Names = std::vector<std::string>;

bool is_ranked(const Contender& contender) {
  return contender.is_running() && !contender.costs.invocations.empty();
}

const Contender* find_ranked(const Case& task, const std::string& name) {
  const auto found = std::ranges::find(task.contenders, name, &Contender::name);
  return found != task.contenders.end() && is_ranked(*found) ? &*found : nullptr;
}

double cost_in(const Case& task, const std::string& name) {
  return task.costs_of(*find_ranked(task, name)).usual_cost();
}

// Compares two contenders in a case. If they never ran together, the bounds are infinite.
Difference difference_in(const Case& task, const std::string& base, const std::string& rival) {
  const auto paired = task.difference(*find_ranked(task, base), *find_ranked(task, rival));
  if (paired) return *paired;
  const Estimate unpaired{log_ratio(cost_in(task, base), cost_in(task, rival)), -INFINITY,
                          INFINITY};
  return {.bounds = unpaired, .alarm_bounds = unpaired};
}

Cases cases_with(const std::string& name, const Cases& cases) {
  return filtered(cases, [&](const Case* each) { return find_ranked(*each, name) != nullptr; });
}

/// Ranks the contenders that ran in all the given cases, by their means over those cases.
class Ranker {
 public:
  Ranker(Cases cases, const Method& method) : cases_(std::move(cases)), method_(method) {
    rules_.threshold = mean_of([](const Case& each) { return each.rules.threshold; });
    rules_.layout_noise = mean_of([](const Case& each) { return each.rules.layout_noise; });
    for (const Contender& each : cases_.front()->contenders) {
      if (cases_with(each.name, cases_) == cases_) names_.push_back(each.name);
    }
    // Later sorts are stable, so this order decides among equal costs.
    std::ranges::stable_sort(names_, {}, [&](const std::string& name) {
      return mean_of([&](const Case& each) { return find_ranked(each, name)->tie_breaker; });
    });
  }

  Standings standings() {
    if (names_.empty()) return {.cases = cases_.size()};
    const std::string pick = choose_pick();
    const std::string& base =
        std::ranges::count(names_, method_.baseline) > 0 ? method_.baseline : pick;
    const auto entry = [&](const std::string& name) { return entry_of(name, pick, base); };
    return {pick, mapped(best_first(pick), entry), cases_.size(), base};
  }

 private:
  [[nodiscard]] double mean_of(const std::function<double(const Case&)>& figure) const {
    return mean(mapped(cases_, [&](const Case* each) { return figure(*each); }));
  }

  // Returns the geometric mean of a contender's usual costs over the cases.
  [[nodiscard]] double usual_cost(const std::string& name) const {
    if (cases_.size() == 1) return cost_in(*cases_[0], name);
    return geometric_mean(mapped(cases_, [&](const Case* each) { return cost_in(*each, name); }));
  }

  // Returns the mean of the cases' differences. It is cached, since sorting asks for it often.
  const Difference& difference(const std::string& base, const std::string& rival) {
    const auto [cached, is_new] = differences_.try_emplace({base, rival});
    Difference& result = cached->second;
    if (!is_new || base == rival) return result;
    const auto add_to_mean = [&](Estimate& total, const Estimate& term) {
      for (const auto field : {&Estimate::value, &Estimate::low, &Estimate::high})
        total.*field += term.*field / static_cast<double>(cases_.size());
    };
    for (const Case* each : cases_) {
      const Difference in_case = method_.is_exact
                                     ? judge_exactly(cost_in(*each, base), cost_in(*each, rival))
                                     : difference_in(*each, base, rival);
      if (cases_.size() == 1) return result = in_case;  // This keeps its `view` and `doubted_by`.
      add_to_mean(result.bounds, in_case.bounds);
      add_to_mean(result.alarm_bounds, in_case.alarm_bounds);
    }
    return result;
  }

  double log_ratio(const std::string& base, const std::string& rival) {
    return difference(base, rival).bounds.value;
  }

  Names best_first(const std::string& base) {
    Names sorted = names_;
    std::ranges::stable_sort(sorted, {}, [&](const auto& name) { return log_ratio(base, name); });
    return sorted;
  }

  // Returns the winner. Usual costs were measured at different moments, so they give only a first
  // guess. The lead then passes to whoever is best in paired runs against the leader. Noise can
  // make it pass round in a circle, so the number of tries is fixed.
  std::string choose_pick() {
    std::string leader = std::ranges::min(names_, {}, std::bind_front(&Ranker::usual_cost, this));
    for (std::size_t tries = 0; tries < names_.size(); ++tries) leader = best_first(leader).front();
    if (leader != method_.wrapper || names_.size() == 1) return leader;
    // The wrapper gives way to the best of the others, if that one is within the threshold.
    const Names order = best_first(leader);
    const std::string& best_other = order[order.front() == leader ? 1 : 0];
    return log_ratio(leader, best_other) < std::log1p(rules_.threshold) ? best_other : leader;
  }

  // A noisy cost is reported as (the pick's cost) x (the paired ratio), so costs and ratios agree.
  Entry entry_of(const std::string& name, const std::string& pick, const std::string& base) {
    const Difference& behind = difference(pick, name);
    const bool use_ratio = !method_.is_exact && !has_zero_cost(pick) && !has_zero_cost(name);
    const double cost =
        use_ratio ? usual_cost(pick) * std::exp(behind.bounds.value) : usual_cost(name);
    return {name, cost, ratio_of(name, pick, base), behind.verdict(rules_), behind};
  }

  [[nodiscard]] bool has_zero_cost(const std::string& name) const {
    return std::ranges::any_of(cases_, [&](const Case* each) {
      return method_.metric.value_of(cost_in(*each, name)) == 0;
    });
  }

  // Returns the cost of `name` over the cost of `base`, with its interval.
  Estimate ratio_of(const std::string& name, const std::string& pick, const std::string& base) {
    const Estimate& direct = difference(base, name).bounds;
    if (has_zero_cost(name) != has_zero_cost(base)) {
      // One cost is 0. The ratio is 0 if `name` is ahead in the only case, and otherwise undefined.
      const double ratio = cases_.size() == 1 && direct.value < 0 ? 0 : INFINITY;
      return {ratio, ratio, ratio};
    }
    // A noisy ratio is taken as (name / pick) / (base / pick), so ratios are in the order of costs.
    const double value = method_.is_exact || has_zero_cost(pick)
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
Standings find_partial_winner(const Cases& cases, const Ranking& ranking) {
  std::map<std::string, int> wins;
  for (const RankedCase& each : ranking.cases) {
    if (!each.pick.empty() && ranking.overall.find(each.pick) == nullptr) ++wins[each.pick];
  }
  Names winners = mapped(wins, [](const auto& each) { return each.first; });
  std::ranges::stable_sort(winners, std::greater(), [&](const auto& name) { return wins[name]; });
  for (const std::string& name : winners) {
    const Cases its_cases = cases_with(name, cases);
    if (its_cases.empty() || ranking.failed.contains(name)) continue;
    Standings standings = Ranker(its_cases, ranking.method).standings();
    if (standings.pick == name && !standings.is_tied(ranking.overall.pick)) return standings;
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

std::string leader_of(const Case& task) { return Ranker({&task}, {task.metric}).standings().pick; }

Ranking rank(const std::vector<Case>& cases, const Method& method) {
  Ranking ranking{method};
  Cases overall_cases;
  for (const Case& each : cases) {
    RankedCase ranked{Ranker({&each}, method).standings(), each.parts,
                      filtered(each.contenders, std::not_fn(is_ranked))};
    for (Contender& unranked : ranked.unranked) {
      if (unranked.is_running()) unranked.drop(Status::out_of_time, "not measured in the time");
      if (unranked.status == Status::failed) ranking.failed.insert(unranked.name);
    }
    if (each.counts_overall && !ranked.entries.empty()) overall_cases.push_back(&each);
    ranking.cases.push_back(std::move(ranked));
  }
  if (overall_cases.empty()) return ranking;
  ranking.overall = Ranker(overall_cases, method).standings();
  ranking.where_it_runs = find_partial_winner(overall_cases, ranking);
  return ranking;
}

}  // namespace friends4::bench::ranking
