// `bench rank`: cases.cpp reads the names, the engine measures, bench/stats/ranking judges, and
// report.cpp prints.
#pragma once

#include "bench/commands/options.hpp"
#include "bench/stats/ranking.hpp"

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

/// Adds the ranking's own warnings to the runner's, and writes the reports.
void publish(const ranking::Ranking& ranked, const std::vector<Case>& cases, const Context& context,
             std::vector<std::string> warnings, const InvestigationOptions& options);

/// `pattern` is that of --contender.
int rank_command(const InvestigationOptions& options, const std::string& pattern);

}  // namespace friends4::bench
