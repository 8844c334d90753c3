// A ranking as a document.
#pragma once

#include "bench/report/figures.hpp"
#include "core/support/report/document.hpp"
#include "sweep.hpp"

namespace friends4::bench::ranking {

/// The cells of a table. The first row has the headings.
using Grid = std::vector<std::vector<std::string>>;

/// In a map of winners, this follows a pick that others are tied with.
inline constexpr std::string_view tie_mark = " =";

std::string standing_of(const Standings& standings, const std::string& name);
/// Formats a ratio as "1.03x", "77.3x" or "0.0129x".
std::string ratio_text(double ratio);
/// Adds one case under its name, with each contender's ratio and interval.
void add_case(support::Document& document, const RankedCase& ranked, const Method& method);
/// Adds the table of all contenders in all cases, and its legend.
void add_summary(support::Document& document, const Ranking& ranking);
/// Adds a table of the pick for each of the sweep's rows, at each of its numbers.
void add_map_of_winners(support::Document& document, const Sweep& sweep, const Method& method);

support::Markup case_chart(const RankedCase& ranked, const Method& method);
support::Markup map_figure(const Grid& winners);
/// Plots each contender's cost against the number, for each row of the sweeps.
support::Markup sweep_plots(const std::vector<Sweep>& sweeps, const Method& method);

/// Adds the summary, the maps of winners, who is unranked, and where the winner changes.
void add_results(support::Document& document, const Ranking& ranking);

/// Returns "Overall, pick a by memory: 1.52x as good as b." `by` is the criterion, or empty for the
/// default. The lead is over `rival` if that is ranked and not the pick, else over the runner-up.
std::string overall_sentence(const Ranking& ranking, const std::string& by,
                             const std::string& rival);

/// The overall pick and its runner-up, in the case where the pick is furthest ahead.
struct Rivalry {
  std::string pick;
  std::string runner_up;
  std::size_t case_number = 0;
  double lead = 1;
};
std::optional<Rivalry> main_rivalry(const Ranking& ranking);
void add_next_step(support::Document& document, const Rivalry& rivalry, const std::string& command);

}  // namespace friends4::bench::ranking
