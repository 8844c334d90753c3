// The races and their picks as a document and as JSON.
#pragma once

#include "bench/report/machine.hpp"
#include "core/support/report/outputs.hpp"
#include "picks.hpp"

namespace friends4::bench {

struct Report {
  std::vector<Pool> pools;
  Rankings rankings = rank_by_each(pools);
  std::string criterion;  ///< What the user picks by.
  Context context;
};

struct RankedTiming : Timing {
  /// The ranking's figure, with the 95% interval of the slices' median. With fewer than seven
  /// slices, the interval is their range.
  Estimate steady;
  std::optional<double> speedup;  ///< Over the baseline, if that is ranked.
};

/// Returns the ranked contenders of a pool, in the order of the steady run.
std::vector<RankedTiming> fastest_first(const Report& report, std::size_t pool);

support::Document document_of(const Report& report);
nlohmann::ordered_json json_of(const Report& report);

/// Draws how the times of each contender's single boards are spread.
support::Markup single_boards_chart(const Pool& pool, const std::vector<RankedTiming>& timings);

}  // namespace friends4::bench
