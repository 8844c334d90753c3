// Chooses the boards on which the library is checked, and writes the report.
#pragma once

#include "search.hpp"

namespace friends4::props {

/// Checks hard boards, boards at the solvers' limits, and every two-colour board of up to
/// `small_cells` cells.
Report check_library(std::span<const Representation> solvers, const SearchPlan& plan,
                     int small_cells);

/// Shrinks and explains a board on which another check has seen a solver fail.
Report report_on_failing(std::span<const Representation> solvers, const Board& board);

}  // namespace friends4::props
