// Which benchmark to follow, and which side of a regression a commit is on. No clock and no git.
#pragma once

#include "bench/regress/compare/verdict.hpp"
#include "bench/regress/project/bracket.hpp"

namespace friends4::bench {

/// The one whose change is the largest against its own noise needs the fewest runs at each step.
inline std::optional<Change> clearest_regression(const std::vector<Change>& changes) {
  const auto clarity = [](const Change& each) {
    return each.change->value / (each.change->high - each.change->low);
  };
  std::optional<Change> clearest;
  for (const Change& each : changes) {
    if (each.verdict == Verdict::slower && (!clearest || clarity(each) > clarity(*clearest)))
      clearest = each;
  }
  return clearest;
}

/// A commit is bad if its change against GOOD is more than `half` of the regression.
inline Judgement judge_commit(const std::optional<Estimate>& change, double half) {
  if (!change) return Judgement::unknown;
  const bool is_clear =
      change->low > half || change->high < half || change->high - change->low < half;
  if (!is_clear) return Judgement::unknown;
  return change->value > half ? Judgement::bad : Judgement::good;
}

}  // namespace friends4::bench
