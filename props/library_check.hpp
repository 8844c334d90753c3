// The library against the laws, in child processes, so that a crash or a hang shrinks too.
#pragma once

#include "search.hpp"

namespace friends4::props {

/// Hard boards, those at the solvers' limits, and then all the two-colour ones of up to
/// `small_cells`.
Report check_library(std::span<const Representation> solvers, SearchPlan plan, int small_cells);

/// Every law, for every subject.
std::optional<Violation> check_in_isolation(std::span<const Representation> solvers,
                                            const Board& board);

struct Enumeration {
  long boards = 0;
  std::optional<Failure> failure;
};

/// Every subject's answer on every two-colour board of up to `most_cells`, on all cores.
Enumeration check_all_small_boards(std::span<const Representation> solvers, int most_cells);

}  // namespace friends4::props
