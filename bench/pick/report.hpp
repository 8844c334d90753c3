#pragma once

#include "bench/report/machine.hpp"
#include "core/support/report/outputs.hpp"
#include "picks.hpp"

namespace friends4::bench {

struct Report {
  std::vector<Pool> pools;
  Rankings rankings = rank_by_each_criterion(pools);
  std::string criterion;  ///< What the user picks by.
  Context context;
};

struct RankedTiming : Timing {
  Estimate steady;                ///< Nanoseconds per board in the steady run, with a 95% interval.
  std::optional<double> speedup;  ///< Over the baseline, if that is ranked.
};

/// Returns the ranked contenders of a pool, sorted by their time in the steady run.
std::vector<RankedTiming> fastest_first(const Report& report, std::size_t pool);

support::Document document_of(const Report& report);
nlohmann::ordered_json json_of(const Report& report);

/// Draws how the times of each contender's single boards are spread.
support::Markup single_boards_chart(const Pool& pool, const std::vector<RankedTiming>& timings);

}  // namespace friends4::bench
