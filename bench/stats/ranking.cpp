#include "ranking.hpp"

#include <algorithm>

#include "core/support/mapped.hpp"

namespace friends4::bench::ranking {
namespace {

using Cases = std::vector<const Case*>;
using Names = std::vector<std::string>;

const Contender* ranked_in(const Case& of, const std::string& name) {
  const auto found = std::ranges::find(of.contenders, name, &Contender::name);
  return found != of.contenders.end() && found->is_ranked() ? &*found : nullptr;
}

Cases those_with(const std::string& name, Cases cases) {
  std::erase_if(cases, [&](const Case* each) { return ranked_in(*each, name) == nullptr; });
  return cases;
}

/// The contenders that are ranked in each of some cases. Its figures are means over those.
class Field {
 public:
  Field(Cases cases, const Method& method, double risk)
      : cases_(std::move(cases)), method_(method), risk_(risk) {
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

  [[nodiscard]] double margin() const { return mean_of(&Case::margin); }

  [[nodiscard]] double own_cost(const std::string& name) const {
    if (cases_.size() == 1) return usual_cost(*cases_[0], *ranked_in(*cases_[0], name));
    return std::exp(mean_of(
        [&](const Case& each) { return std::log(usual_cost(each, *ranked_in(each, name))); }));
  }

  const Gap& gap(const std::string& base, const std::string& rival) {
    const auto [found, is_new] = gaps_.try_emplace({base, rival});
    Gap& sum = found->second;
    if (!is_new || base == rival) return sum;
    const auto count = static_cast<double>(cases_.size());
    for (const Case* each : cases_) {
      const Contender& own = *ranked_in(*each, base);
      const Contender& other = *ranked_in(*each, rival);
      // With no precision that is enough, every round counts.
      const Rules rules{each->margin, risk_, /*precision=*/0};
      const Gap part =
          method_.is_exact ? exact_gap(own, other) : Duel(*each, own, other, rules).gap();
      for (const auto end : {&Estimate::value, &Estimate::low, &Estimate::high})
        sum.logs.*end += part.logs.*end / count;
      if (cases_.size() == 1) sum.remark = part.remark;
    }
    return sum;
  }

  Names best_first(const std::string& base) {
    Names sorted = names_;
    std::ranges::stable_sort(sorted, {},
                             [&](const auto& name) { return gap(base, name).logs.value; });
    return sorted;
  }

  // Costs from different moments only say where to start. Ratios within rounds decide, and since
  // noisy ones may go round in a circle, the lead changes hands only so often.
  std::string choose_pick() {
    std::string leader = std::ranges::min(names_, {}, std::bind_front(&Field::own_cost, this));
    for (std::size_t tries = 0; tries < names_.size(); ++tries) leader = best_first(leader).front();
    if (leader != method_.stand_in || names_.size() == 1) return leader;
    Names others = best_first(leader);
    std::erase(others, leader);
    return gap(leader, others.front()).logs.value < std::log1p(margin()) ? others.front() : leader;
  }

  Entry entry_of(const std::string& name, const std::string& pick, const std::string& base) {
    const Gap& behind = gap(pick, name);
    const double cost =
        method_.is_exact ? own_cost(name) : own_cost(pick) * std::exp(behind.logs.value);
    return {name, cost, ratio_of(name, pick, base),
            verdict_on(from_logarithms(behind.logs), margin()), behind.remark};
  }

  [[nodiscard]] bool has_a_zero(const std::string& name) const {
    return std::ranges::any_of(cases_, [&](const Case* each) {
      return method_.metric.value_of(usual_cost(*each, *ranked_in(*each, name))) == 0;
    });
  }

  Estimate ratio_of(const std::string& name, const std::string& pick, const std::string& base) {
    const Estimate& direct = gap(base, name).logs;
    if (has_a_zero(name) != has_a_zero(base)) {
      const double ratio = cases_.size() == 1 && direct.value < 0 ? 0 : INFINITY;
      return {ratio, ratio, ratio};
    }
    // By way of the pick, so that noisy ratios are in the order of the costs.
    const double value = method_.is_exact || has_a_zero(pick)
                             ? direct.value
                             : gap(pick, name).logs.value - gap(pick, base).logs.value;
    return {std::exp(value), std::exp(std::min(direct.low, value)),
            std::exp(std::max(direct.high, value))};
  }

  Cases cases_;
  const Method& method_;
  double risk_;
  Names names_;
  std::map<std::pair<std::string, std::string>, Gap> gaps_;
};

// Those that miss a case are tried by how many they win.
Standings best_where_it_runs(const Cases& cases, const Ranking& ranking, double risk) {
  std::map<std::string, int> wins;
  for (const RankedCase& each : ranking.cases) {
    if (!each.pick.empty() && ranking.overall.find(each.pick) == nullptr) ++wins[each.pick];
  }
  Names winners = mapped(wins, [](const auto& each) { return each.first; });
  std::ranges::stable_sort(winners, std::greater(), [&](const auto& name) { return wins[name]; });
  for (const std::string& name : winners) {
    const Cases own = those_with(name, cases);
    if (own.empty() || ranking.failed.contains(name)) continue;
    Standings there = Field(own, ranking.method, risk).standings();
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
  Names names = mapped(entries, &Entry::name);
  std::erase_if(names, [&](const std::string& name) { return !is_tied(name); });
  return names;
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

// Any of them may turn out to be the pick, so each pair counts.
double risk_for_each(const std::vector<Case>& cases) {
  std::size_t pairs = 0;
  for (const Case& each : cases) pairs += each.contenders.size() * (each.contenders.size() - 1) / 2;
  return comparison_risk / static_cast<double>(std::max<std::size_t>(pairs, 1));
}

Standings rank_case(const Case& of, const Method& method, double risk) {
  return Field({&of}, method, risk).standings();
}

Ranking rank(const std::vector<Case>& cases, const Method& method) {
  const double risk = risk_for_each(cases);
  Ranking ranking{method};
  Cases counted;
  for (const Case& each : cases) {
    RankedCase ranked{rank_case(each, method, risk), each.parts, each.contenders};
    std::erase_if(ranked.unranked, std::mem_fn(&Contender::is_ranked));
    for (const Contender& out : ranked.unranked) {
      if (out.has_failed) ranking.failed.insert(out.name);
    }
    if (each.counts_overall && !ranked.entries.empty()) counted.push_back(&each);
    ranking.cases.push_back(std::move(ranked));
  }
  if (counted.empty()) return ranking;
  ranking.overall = Field(counted, method, risk).standings();
  ranking.where_it_runs = best_where_it_runs(counted, ranking, risk);
  return ranking;
}

}  // namespace friends4::bench::ranking
