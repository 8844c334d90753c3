// Which boards the library is checked on, and the report.
#pragma once

#include "search.hpp"

namespace friends4::props {

/// Hard boards, those at the solvers' limits, and then all the two-colour ones of up to
/// `small_cells`.
Report check_library(std::span<const Representation> solvers, SearchPlan plan, int small_cells);

/// Unless there are none.
void say_not_checked(support::Document& document, const std::vector<std::string>& builds);

/// Shrinks and explains a board on which another check has seen a solver fail.
Report report_on_failing(std::span<const Representation> solvers, const Board& board);

}  // namespace friends4::props
