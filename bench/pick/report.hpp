// The races and their picks as a document and as JSON.
#pragma once

#include "bench/report/machine.hpp"
#include "core/support/report/outputs.hpp"
#include "picks.hpp"

namespace friends4::bench {

struct Report {
  std::vector<GroupTimings> groups;
  Rankings rankings = rank_by_each(groups);
  Criterion criterion = Criterion::mean;  ///< What the user picks by.
  Context context = {};
};

/// One group, as it ranks by the steady time.
struct RankedGroup {
  RankedGroup(const Report& report, std::size_t index);

  /// The ranking's figure, with the 95% interval of the slices' median. With fewer than seven
  /// slices that is their range.
  [[nodiscard]] Estimate steady_time(const Timing& timing) const;

  const Group& group;
  const ranking::RankedCase& steady;
  std::vector<const Timing*> fastest_first;
};

support::Document document_of(const Report& report);
nlohmann::ordered_json json_of(const Report& report);

/// How the times of the single boards are spread, for each of these contenders.
support::Markup single_boards_chart(const Group& group, const std::vector<const Timing*>& timings);

}  // namespace friends4::bench
