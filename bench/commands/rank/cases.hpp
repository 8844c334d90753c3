// Who runs against whom, as the names of the benchmarks tell.
#pragma once

#include "bench/run/side.hpp"
#include "bench/stats/case.hpp"

namespace friends4::bench {

struct NameParts {
  std::string contender;
  std::vector<std::string> parts;
};

/// The contender is what `pattern` finds. Without one it is the first template's arguments, or else
/// the first part. The rest is the case. Nothing if the pattern does not match.
std::optional<NameParts> read_name(const std::string& name, const std::string& pattern);

struct FoundCases {
  std::vector<Case> cases;
  std::string how_read;  ///< A sentence or two.
};

/// Of the cases with at least two contenders, and of the sizes that only one of those takes.
/// Several sides go by their `labels`, and then the names are read only with a pattern. Throws if
/// there is no such case.
FoundCases find_cases(const Sides& sides, const std::vector<std::string>& labels,
                      const std::vector<std::string>& benchmarks, const std::string& pattern);

}  // namespace friends4::bench
