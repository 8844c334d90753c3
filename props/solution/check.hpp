// Checks a user's solution against the model.
#pragma once

#include "props/search.hpp"
#include "solution.hpp"

namespace friends4::props {

inline constexpr int solution_cases = 1000;  ///< The default of --cases.

/// Searches for a contest board on which the solution is wrong. Throws if it cannot build or load.
Report check_solution(const SourceFile& source, SearchPlan plan);

}  // namespace friends4::props
