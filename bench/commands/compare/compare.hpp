// `bench compare`, and the parts of its report that other verbs show too.
#pragma once

#include "bench/commands/options.hpp"
#include "bench/report/figures.hpp"

namespace friends4::bench {

inline bool is_regression(const Change& change) {
  return change.verdict == Verdict::failed || change.verdict == Verdict::slower;
}

/// Returns the verdict's name, except that a count or a counter is "worse" or "better".
std::string verdict_text(const Change& change);
/// Returns "+2.5% to +3.6%", or "" if there were too few runs.
std::string interval_text(const Change& change);
/// Returns a row's last column: why it is unsure, how it was measured, and any special threshold.
std::string row_remark(const Change& change, double usual_threshold);
/// Returns sentences on what is undecided and what would settle it, and then the other warnings.
std::vector<std::string> advice_and_warnings(const Comparison& comparison);

support::Markup comparison_chart(const Comparison& comparison);
support::Document document_of(const Comparison& comparison);
void publish(const Comparison& comparison, const InvestigationOptions& options);

int compare_command(const InvestigationOptions& options);

}  // namespace friends4::bench
