// `bench compare`, and the parts of its report that other verbs show too.
#pragma once

#include "bench/commands/options.hpp"
#include "bench/report/figures.hpp"

namespace friends4::bench {

/// The verdict's name, except that a count or a counter is "worse" or "better".
std::string verdict_text(const Change& change);
/// "+2.5% to +3.6%", or nothing where there were too few runs.
std::string interval_text(const Change& change);
/// A row's last column: why it is unsure, how it was measured, and any threshold of its own.
std::string row_remark(const Change& change, const Comparison& comparison);
/// Sentences on what is undecided or unseen, and on what would settle it.
std::vector<std::string> advice_on(const std::vector<Change>& changes);
/// The largest slowdown that the full runs would not have shown, if it came late in the loop.
double late_bound(const Change& change);

support::Markup comparison_chart(const Comparison& comparison);
support::Document document_of(const Comparison& comparison);
void publish(const Comparison& comparison, const support::Outputs& outputs,
             bool shows_details = false);

int compare_command(const InvestigationOptions& options);

}  // namespace friends4::bench
