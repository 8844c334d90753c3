// `bench rank`: lineup.cpp reads the names, heat.cpp times each case, roster.cpp keeps its rounds,
// bench/report/ranking judges them, and report.cpp prints.
#pragma once

#include "bench/commands/compare/command.hpp"
#include "bench/stats/ranking.hpp"
#include "lineup.hpp"

namespace friends4::bench {

struct RankOptions {
  std::string contender;
  std::string baseline;
  bool details = false;
};

struct RankResult {
  ranking::Ranking ranking = {};
  std::vector<Lineup> lineups = {};  ///< One for each case.
  std::vector<std::string> warnings = {};
  Context context = {};
};

/// By the first metric. An interrupt ends the measuring, and what is known by then is ranked.
RankResult measure_and_rank(const Sides& sides, std::vector<Lineup> lineups,
                            const Settings& settings, const std::string& baseline);

void publish(const RankResult& result, const InvestigationOptions& options, bool details);

int rank_command(const InvestigationOptions& options, const RankOptions& rank);

}  // namespace friends4::bench
