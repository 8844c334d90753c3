// Chooses the boards on which the library is checked, and writes the report.
#pragma once

#include "search.hpp"

namespace friends4::props {

/// Checks hard boards, boards at the size limits, and all two-colour ones of up to `small_cells`.
Report check_library(std::span<const Representation> solvers, const SearchPlan& plan,
                     int small_cells);

/// Reports a board on which another check saw a solver fail. If it now passes, reports flakiness.
Report shrink_and_report(std::span<const Representation> solvers, const Board& board);

}  // namespace friends4::props
