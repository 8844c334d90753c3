// The library against the laws, in child processes, so that a crash or a hang shrinks too.
#pragma once

#include "search.hpp"

namespace friends4::props {

/// Hard boards, those at the solvers' limits, and then all the two-colour ones of up to
/// `small_cells`.
Report check_library(std::span<const Representation> solvers, SearchPlan plan, int small_cells);

/// Shrinks and explains a board on which another check has seen a solver fail.
Report report_on_failing(std::span<const Representation> solvers, const Board& board);

/// Every law, for every solver. `cases` is as for `check_laws`, in memory that children share.
std::optional<Violation> check_in_isolation(std::span<const Representation> solvers,
                                            std::span<long> cases, const Board& board);

}  // namespace friends4::props
