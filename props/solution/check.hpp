// Checks a user's solution against the model.
#pragma once

#include "props/search.hpp"
#include "solution.hpp"

namespace friends4::props {

inline constexpr int solution_cases = 1000;  ///< The default of --cases.

/// Uses boards within the contest's limits. Throws if the file cannot be built or loaded.
Report check_solution(const SourceFile& source, SearchPlan plan);

}  // namespace friends4::props
