#include <algorithm>
#include <set>

#include "core/support/mapped.hpp"
#include "report.hpp"

namespace friends4::bench::ranking {
namespace {

using Row = std::vector<std::string>;
using Grid = std::vector<Row>;

constexpr std::size_t screen_width = 100;

Grid transposed(const Grid& grid) {
  Grid turned(grid.front().size());
  for (const Row& row : grid) {
    for (std::size_t column = 0; column < row.size(); ++column)
      turned[column].push_back(row[column]);
  }
  return turned;
}

std::size_t width_of(const Grid& grid) {
  std::size_t width = 0;
  for (const Row& column : transposed(grid))
    width += std::ranges::max(column, {}, &std::string::size).size() + 2;
  return width;
}

// The best overall first, and then those that miss a case.
Row ranked_names(const Ranking& ranking) {
  Row names = mapped(ranking.overall.entries, &Entry::name);
  for (const RankedCase& each : ranking.cases) {
    for (const Entry& entry : each.entries) {
      if (std::ranges::count(names, entry.name) == 0) names.push_back(entry.name);
    }
  }
  return names;
}

// Two characters, so that the figures stay in line.
std::string mark_of(const Standings& standings, const std::string& name) {
  if (standings.pick == name) return " *";
  if (!standings.is_tied(name)) return "  ";
  return standings.find(name)->verdict == Verdict::unsure ? " ?" : " =";
}

// Where the names differ in one part, the headings have just that, and the corner has the rest.
Row case_headings(const std::vector<RankedCase>& cases) {
  Row headings{""};
  for (std::size_t place = 0; place < cases.front().parts.size(); ++place) {
    const auto has_the_same_rest = [&](const RankedCase& each) {
      return each.parts.size() == cases.front().parts.size() &&
             name_without(each.parts, place) == name_without(cases.front().parts, place);
    };
    if (!std::ranges::all_of(cases, has_the_same_rest)) continue;
    headings = {name_without(cases.front().parts, place)};
    for (const RankedCase& each : cases) headings.push_back(each.parts[place]);
    return headings;
  }
  for (const RankedCase& each : cases) headings.push_back(name_of(each.parts));
  return headings;
}

Grid contenders_by_cases(const Ranking& ranking, bool with_ratios) {
  Grid grid{case_headings(ranking.cases)};
  grid.front().emplace_back("overall");
  for (const std::string& name : ranked_names(ranking)) {
    Row& row = grid.emplace_back(Row{name});
    for (const RankedCase& each : ranking.cases) {
      const Entry* const entry = each.find(name);
      std::string cell = entry == nullptr ? "-" : cost_text(entry->cost, ranking.method.metric);
      if (with_ratios && entry != nullptr)
        cell += fmt::format(" {:>6}", ratio_text(entry->ratio.value));
      row.push_back(cell + mark_of(each, name));
    }
    const Entry* const overall = ranking.overall.find(name);
    row.push_back((overall == nullptr ? "-" : ratio_text(overall->ratio.value)) +
                  mark_of(ranking.overall, name));
  }
  return grid;
}

Grid best_fitting(const Ranking& ranking) {
  Grid grid;
  for (const bool with_ratios : {true, false}) {
    grid = contenders_by_cases(ranking, with_ratios);
    if (width_of(grid) <= screen_width) return grid;
    if (width_of(transposed(grid)) <= screen_width) return transposed(grid);
  }
  return width_of(transposed(grid)) < width_of(grid) ? transposed(grid) : grid;
}

// A wrapper is always tied with the one that it calls.
std::string winner_text(const Standings& standings, const Method& method) {
  Row tied = standings.tied();
  std::erase(tied, method.wrapper);
  return standings.pick + std::string(tied.empty() ? "" : tie_mark);
}

}  // namespace

std::string standing_of(const Standings& standings, const std::string& name) {
  return standings.pick == name ? "pick" : standings.is_tied(name) ? "tied" : "";
}

std::string ratio_text(double ratio) {
  if (!std::isfinite(ratio)) return "-";
  if (ratio > 0 && ratio < 0.1) return fmt::format("{:#.3g}x", ratio);
  return fmt::format("{:.{}f}x", ratio, ratio < 9.995 ? 2 : ratio < 99.95 ? 1 : 0);
}

support::Table case_table(const RankedCase& ranked, const Method& method) {
  support::Table table({"contender", ">" + method.metric.name, ">ratio", ">interval", "", ""});
  for (const Entry& entry : ranked.entries) {
    const Estimate& ratio = entry.ratio;
    const bool has_interval = ratio.low < ratio.high && std::isfinite(ratio.high);
    table.add(
        {entry.name, cost_text(entry.cost, method.metric), ratio_text(ratio.value),
         has_interval ? fmt::format("{:#.4g} to {:#.4g}", ratio.low, ratio.high) : "",
         entry.verdict == Verdict::unsure ? "not told apart" : standing_of(ranked, entry.name),
         view_text(entry.behind)});
  }
  return table;
}

support::Table summary_table(const Ranking& ranking) {
  const Grid grid = best_fitting(ranking);
  Row headings = mapped(grid.front(), [](const std::string& text) { return ">" + text + "  "; });
  headings.front() = "<" + grid.front().front();
  support::Table table(headings);
  for (const Row& row : std::span(grid).subspan(1)) table.add(row);
  return table;
}

WinnerMap map_of_winners(const Sweep& sweep, const Method& method) {
  std::set<std::pair<double, std::string>> columns;
  for (const SweepRow& line : sweep) {
    for (const Step& step : line.steps) columns.emplace(step.number, step.label);
  }
  Grid grid{{"winner"}};
  for (const auto& [number, label] : columns) grid.front().push_back(label);
  for (const SweepRow& line : sweep) {
    Row& row = grid.emplace_back(Row{line.name});
    for (const auto& [number, label] : columns) {
      const auto step = std::ranges::find(line.steps, label, &Step::label);
      row.push_back(step == line.steps.end() ? "" : winner_text(*step->ranked, method));
    }
  }
  return columns.size() > sweep.size() && width_of(grid) > screen_width ? transposed(grid) : grid;
}

}  // namespace friends4::bench::ranking
