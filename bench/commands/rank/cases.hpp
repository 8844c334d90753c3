// Works out who runs against whom, from the names of the benchmarks.
#pragma once

#include "bench/commands/options.hpp"

namespace friends4::bench {

struct NameParts {
  std::string contender;
  std::vector<std::string> parts;  ///< The rest of the name, which is the case.
};

/// The contender is what `pattern` finds. Without a pattern it is the first template's arguments,
/// or else the first part. Returns nullopt if the pattern does not match.
std::optional<NameParts> read_name(const std::string& name, const std::string& pattern);

struct FoundCases {
  std::vector<Case> cases;
  std::string how_read;  ///< It tells the user how the names were read.
};

/// Groups the selected benchmarks into cases. With several sides, those are the contenders, and
/// names are read only if there is a `pattern`. Throws if no case has rivals, or none the baseline.
FoundCases find_cases(const Sides& sides, const InvestigationOptions& options, std::string pattern);

}  // namespace friends4::bench
