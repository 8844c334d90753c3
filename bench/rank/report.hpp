// A ranking as a document and as JSON.
#pragma once

#include "bench/report/machine.hpp"
#include "core/support/report/outputs.hpp"
#include "ranking.hpp"

namespace friends4::bench {

struct Report {
  Ranking ranking = {};
  Criterion criterion = Criterion::mean;  ///< What the user picks by.
  Context context = {};
};

void publish(const Report& report, const support::Outputs& outputs);

// page.cpp

/// Time against size, for each workload that was ranked at several.
support::Markup size_plots(const Report& report);
support::Markup workload_chart(const Report& report, const GroupRanking& workload);

// sentences.cpp

/// "mine.txt at 8x8 (20 boards)"
std::string title_of(const Group& group);
/// "pick", "tied" or nothing.
std::string standing_of(const Entry& entry, const Pick& pick);
std::string speedup_text(const std::optional<double>& speedup);
/// "640", "1.2k", "35M"
std::string amount_text(double amount);
std::vector<std::string> warnings_of(const Ranking& ranking);
/// The warnings, the pick for each group, and where another criterion would give another pick.
std::vector<std::string> findings_of(const Report& report);
std::string overall_sentence(const Report& report);

}  // namespace friends4::bench
