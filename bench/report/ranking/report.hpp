// A ranking as a document.
#pragma once

#include "bench/report/figures.hpp"
#include "core/support/report/document.hpp"
#include "sweep.hpp"

namespace friends4::bench::ranking {

// tables.cpp

/// "pick", "tied" or nothing.
std::string standing_of(const Standings& standings, const std::string& name);
/// "1.03x", "77.3x", "0.0129x"
std::string ratio_text(double ratio);

/// The contenders of one case, with their ratios and intervals.
support::Table case_table(const RankedCase& ranked, const Method& method);
/// Contenders by cases, whichever way round fits a screen.
support::Table summary_table(const Ranking& ranking);

/// The winners of a sweep, turned to fit a screen. The first row has the headings. A
/// pick that others are tied with ends in `tie_mark`.
inline constexpr std::string_view tie_mark = " =";
using WinnerMap = std::vector<std::vector<std::string>>;
WinnerMap map_of_winners(const Sweep& sweep, const Method& method);

// page.cpp

support::Markup case_chart(const RankedCase& ranked, const Method& method);
support::Markup map_figure(const WinnerMap& map);
/// For each line, each contender's cost against the number.
support::Markup sweep_plots(const std::vector<Sweep>& sweeps, const Method& method);

// report.cpp

/// Adds the summary table, a map of winners for each sweep of two axes, and where the winner
/// changes.
void add_results(support::Document& document, const Ranking& ranking);

/// `by` names what was ranked, unless that is the usual. The pick's lead is given over `rival`, or
/// else over the runner-up.
std::string overall_sentence(const Ranking& ranking, const std::string& by,
                             const std::string& rival);

/// The overall pick and its runner-up, in the case where they are furthest apart.
struct Rivalry {
  std::string pick;
  std::string runner_up;
  std::size_t case_number = 0;
  double lead = 1;
};
std::optional<Rivalry> main_rivalry(const Ranking& ranking);
void add_next_step(support::Document& document, const Rivalry& rivalry, const std::string& command);

}  // namespace friends4::bench::ranking
