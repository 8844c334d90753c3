// Decides which benchmark to follow, and whether a commit is good or bad. It runs nothing.
#pragma once

#include "bench/measure/change.hpp"
#include "core/project/bracket.hpp"

namespace friends4::bench {

/// Picks the change with the best ratio of size to noise, which needs the fewest runs per commit.
inline std::optional<Change> clearest_change(const std::vector<Change>& changes, Verdict wanted) {
  const auto found = filtered(changes, [&](const Change& each) { return each.verdict == wanted; });
  if (found.empty()) return std::nullopt;
  return std::ranges::max(found, {}, [](const Change& each) {
    return std::abs(each.estimate->value) / (each.estimate->high - each.estimate->low);
  });
}

/// A commit is bad if its change since GOOD is past `cutoff`, which is negative for a speed-up. It
/// is unknown if its interval includes the cutoff and is wide.
inline Judgement judge_commit(const std::optional<Estimate>& change, double cutoff) {
  if (!change) return Judgement::unknown;
  const bool excludes_cutoff = change->low > cutoff || change->high < cutoff;
  const bool is_narrow = change->high - change->low < std::abs(cutoff);
  if (!excludes_cutoff && !is_narrow) return Judgement::unknown;
  return change->value / cutoff > 1 ? Judgement::bad : Judgement::good;
}

}  // namespace friends4::bench
