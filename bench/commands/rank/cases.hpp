// Works out who runs against whom, from the names of the benchmarks.
#pragma once

#include "bench/commands/options.hpp"

namespace friends4::bench {

struct NameParts {
  std::string contender;
  std::vector<std::string> parts;  ///< The rest of the name, which is the case.
};

/// Splits a name: "find<Tree>/64" is the contender "Tree" in the case "find/64". The contender is
/// what `pattern` matches, or by default the template arguments, or else the text before the first
/// '/'. Returns nullopt if the pattern does not match.
std::optional<NameParts> split_name(const std::string& name, const std::string& pattern);

struct FoundCases {
  std::vector<Case> cases;
  std::string description;  ///< It tells the user how the names were split, and who is ranked.
};

/// Groups the selected benchmarks into cases. With one side or a `pattern`, contenders are read
/// from the names. Otherwise each side is a contender. Throws if no case has two contenders.
FoundCases find_cases(const Sides& sides, const InvestigationOptions& options, std::string pattern);

}  // namespace friends4::bench
