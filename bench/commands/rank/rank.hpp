// `bench rank`: cases.cpp reads the names, the engine measures, bench/stats/ranking judges, and
// report.cpp prints.
#pragma once

#include "bench/commands/options.hpp"
#include "bench/stats/ranking.hpp"
#include "cases.hpp"

namespace friends4::bench {

struct RankOptions {
  std::string contender;
  std::string baseline;
  bool details = false;
};

struct RankResult {
  ranking::Ranking ranking = {};
  std::vector<Case> cases = {};
  std::vector<std::string> warnings = {};
  Context context = {};
};

void publish(const RankResult& result, const InvestigationOptions& options, bool details);

int rank_command(const InvestigationOptions& options, const RankOptions& rank);

}  // namespace friends4::bench
