#include "report.hpp"

namespace friends4::bench::ranking {
namespace {

using Row = std::vector<std::string>;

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
    width += std::ranges::max(column, {}, &std::string::size).size() + 2;  // With the gap.
  return width;
}

// The first column is aligned left. `heading_format` aligns the others: "<{}" left, ">{}" right.
support::Table table_of(const Grid& grid, const char* heading_format) {
  Row headings{"<" + grid[0][0]};
  for (const std::string& text : std::span(grid[0]).subspan(1))
    headings.push_back(fmt::format(fmt::runtime(heading_format), text));
  support::Table table(headings);
  for (const Row& row : std::span(grid).subspan(1)) table.add(row);
  return table;
}

// Each mark has two characters, so that the figures stay in line.
std::string standing_mark(const Standings& standings, const std::string& name) {
  if (standings.pick == name) return " *";
  if (!standings.is_tied(name)) return "  ";
  return standings.find(name)->verdict == Verdict::unsure ? " ?" : " =";
}

// Returns the corner cell, and a heading for each case. If the names differ in only one part, the
// rest goes in the corner: find/8 and find/64 give {"find", "8", "64"}.
Row case_headings(const std::vector<RankedCase>& cases) {
  const Row& first = cases.front().parts;
  std::optional<std::size_t> varying_part;
  for (std::size_t place = 0; place < first.size() && !varying_part; ++place) {
    const auto has_the_same_rest = [&](const RankedCase& each) {
      return each.parts.size() == first.size() &&
             name_without(each.parts, place) == name_without(first, place);
    };
    if (std::ranges::all_of(cases, has_the_same_rest)) varying_part = place;
  }
  Row headings{varying_part ? name_without(first, *varying_part) : ""};
  for (const RankedCase& each : cases)
    headings.push_back(varying_part ? each.parts[*varying_part] : name_of(each.parts));
  return headings;
}

// Makes a row for each contender, in the overall order. Contenders that miss a case come last.
Grid contenders_by_cases(const Ranking& ranking, bool with_ratios) {
  Row names = mapped(ranking.overall.entries, &Entry::name);
  for (const RankedCase& each : ranking.cases) {
    for (const Entry& entry : each.entries) find_or_add(names, entry.name);
  }
  Grid grid{case_headings(ranking.cases)};
  grid.front().emplace_back("overall");
  for (const std::string& name : names) {
    Row& row = grid.emplace_back(Row{name});
    for (const RankedCase& each : ranking.cases) {
      const Entry* const entry = each.find(name);
      std::string cell = entry == nullptr ? "-" : cost_text(entry->cost, ranking.method.metric);
      if (with_ratios && entry != nullptr)
        cell += fmt::format(" {:>6}", ratio_text(entry->ratio.value));
      row.push_back(cell + standing_mark(each, name));
    }
    const Entry* const overall = ranking.overall.find(name);
    row.push_back((overall == nullptr ? "-" : ratio_text(overall->ratio.value)) +
                  standing_mark(ranking.overall, name));
  }
  return grid;
}

// To fit the screen, it tries transposing the table, then dropping the ratios, and then both.
Grid summary_that_fits(const Ranking& ranking) {
  Grid grid;
  for (const bool with_ratios : {true, false}) {
    grid = contenders_by_cases(ranking, with_ratios);
    if (width_of(grid) <= screen_width) return grid;
    if (width_of(transposed(grid)) <= screen_width) return transposed(grid);
  }
  return width_of(transposed(grid)) < width_of(grid) ? transposed(grid) : grid;
}

// Returns the pick, marked if it is tied. A wrapper always ties with its callee, so it is ignored.
std::string winner_text(const Standings& standings, const Method& method) {
  Row tied = standings.tied();
  std::erase(tied, method.wrapper);
  return standings.pick + std::string(tied.empty() ? "" : tie_mark);
}

}  // namespace

std::string standing_of(const Standings& standings, const std::string& name) {
  if (standings.pick == name) return "pick";
  return standings.is_tied(name) ? "tied" : "";
}

std::string ratio_text(double ratio) {
  if (!std::isfinite(ratio)) return "-";
  return ratio > 0 && ratio < 0.1 ? fmt::format("{:#.3g}x", ratio) : three_digits(ratio) + "x";
}

void add_case(support::Document& document, const RankedCase& ranked, const Method& method) {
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
  document.heading(name_of(ranked.parts));
  document.add(table, case_chart(ranked, method));
}

void add_summary(support::Document& document, const Ranking& ranking) {
  const std::string& baseline = ranking.method.baseline;
  const auto has_other_base = [&](const Standings& each) { return each.base != baseline; };
  std::string base = baseline.empty() ? "the pick" : baseline;
  if (!baseline.empty() && std::ranges::any_of(ranking.cases, has_other_base))
    base += ", or the pick where that is not ranked";
  document.add(table_of(summary_that_fits(ranking), ">{}  "));
  document.say(
      fmt::format("* is the pick, = is within the threshold of it, and ? needs more --seconds to "
                  "tell. Ratios are against {}.",
                  base));
}

void add_map_of_winners(support::Document& document, const Sweep& sweep, const Method& method) {
  std::set<std::pair<double, std::string>> columns;
  for (const SweepRow& row : sweep) {
    for (const Step& step : row.steps) columns.emplace(step.number, step.label);
  }
  Grid grid{{"winner"}};
  for (const auto& [number, label] : columns) grid.front().push_back(label);
  for (const SweepRow& row : sweep) {
    Row& cells = grid.emplace_back(Row{row.name});
    for (const auto& [number, label] : columns) {
      const auto step = std::ranges::find(row.steps, label, &Step::label);
      cells.push_back(step == row.steps.end() ? "" : winner_text(*step->ranked, method));
    }
  }
  if (columns.size() > sweep.size() && width_of(grid) > screen_width) grid = transposed(grid);
  document.add(table_of(grid, "<{}"), map_figure(grid));
}

}  // namespace friends4::bench::ranking
