// `bench rank`: cases.cpp reads the names, the engine measures, bench/stats/ranking judges, and
// report.cpp prints.
#pragma once

#include "bench/stats/ranking.hpp"
#include "cases.hpp"

namespace friends4::bench {

/// Adds the ranking's own warnings to the runner's, and writes the reports.
void publish(const ranking::Ranking& ranked, const std::vector<Case>& cases, const Context& context,
             std::vector<std::string> warnings, const InvestigationOptions& options);

int rank_command(const InvestigationOptions& options, const std::string& contender_pattern);

}  // namespace friends4::bench
