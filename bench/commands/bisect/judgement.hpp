// Decides which benchmark to follow, and whether a commit is good or bad. It runs nothing.
#pragma once

#include "bench/measure/change.hpp"
#include "core/project/bracket.hpp"

namespace friends4::bench {

/// Picks the change that is largest against its own noise, which needs the fewest runs per commit.
inline std::optional<Change> clearest_change(const std::vector<Change>& changes, Verdict wanted) {
  const auto found = filtered(changes, [&](const Change& each) { return each.verdict == wanted; });
  if (found.empty()) return std::nullopt;
  return std::ranges::max(found, {}, [](const Change& each) {
    return std::abs(each.change->value) / (each.change->high - each.change->low);
  });
}

/// A commit is bad if it has changed against GOOD by more than `half`, which is negative in the
/// search for a speed-up.
inline Judgement judge_commit(const std::optional<Estimate>& change, double half) {
  if (!change) return Judgement::unknown;
  const bool is_clear =
      change->low > half || change->high < half || change->high - change->low < std::abs(half);
  if (!is_clear) return Judgement::unknown;
  return change->value / half > 1 ? Judgement::bad : Judgement::good;
}

}  // namespace friends4::bench
