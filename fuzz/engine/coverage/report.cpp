#include "report.hpp"

#include <fmt/format.h>

#include "core/support/json_file.hpp"

namespace friends4::fuzz {
namespace {

using support::Json;

struct Fraction {
  int reached = 0;
  int all = 0;

  [[nodiscard]] std::string text() const {
    if (all == 0) return "";
    const int tenths = 1000 * reached / all;  // It is rounded down, so that 100% means all.
    return fmt::format("{} of {}, {:5.1f}%", reached, all, tenths / 10.0);
  }
};

struct Totals {
  Fraction lines;
  Fraction branches;
  int lines_not_checked = 0;
};

// Returns each file's totals, and their sum as "in all". Lines that cannot run are "not checked".
auto totals_by_file(const Reach& runnable_reach, const Reach& all_reach) {
  std::map<std::string, Totals, support::TotalLast> totals;
  for (const auto& [spot, is_reached] : all_reach) {
    for (Totals* row : {&totals[spot.place.file], &totals[support::total_row]}) {
      if (runnable_reach.contains(spot)) {
        Fraction& fraction = spot.is_branch ? row->branches : row->lines;
        fraction.reached += is_reached ? 1 : 0;
        ++fraction.all;
      } else if (!spot.is_branch) {
        ++row->lines_not_checked;
      }
    }
  }
  return totals;
}

struct Miss {
  SourceLine place;
  std::string what;  // Such as "missed", or "never true at 12" for a condition in column 12.
};

using Misses = std::vector<Miss>;

void to_json(Json& json, const Miss& miss) {
  json = {{"file", miss.place.file}, {"line", miss.place.line}, {"what", miss.what}};
}

// Returns the missed lines, and the missed branches on lines that were reached. With --since it
// looks at all changed lines, and otherwise at all lines that this CPU can run.
std::pair<Misses, Misses> find_misses(const Coverage& coverage, Reach runnable_reach,
                                      const Reach& all_reach) {
  Misses lines;
  Misses branches;
  for (const auto& [spot, is_reached] : all_reach) {
    const bool could_run = runnable_reach.contains(spot);
    const bool is_wanted = coverage.changed ? coverage.changed->contains(spot.place) : could_run;
    if (is_reached || !is_wanted) continue;
    const bool is_line_reached = could_run && runnable_reach[Spot{spot.place}];
    if (!spot.is_branch) {
      lines.push_back({spot.place, could_run ? "missed" : "not checked"});
    } else if (is_line_reached) {
      branches.push_back({spot.place, fmt::format("never {} at {}", spot.outcome, spot.column)});
    }
  }
  return {lines, branches};
}

// Returns a table of misses. Consecutive lines share a row, such as "a.c:7-9", with line 7's code.
support::Document miss_table(const std::string& heading, const Misses& misses,
                             const fs::path& root) {
  if (misses.empty()) return {};
  const auto continues = [](const Miss& one, const Miss& next) {
    return next.place == SourceLine{one.place.file, one.place.line + 1} && next.what == one.what;
  };
  support::Table table({"place", "", "code"});
  for (auto first = misses.begin(); first != misses.end();) {
    auto last = first;
    while (last + 1 != misses.end() && continues(last[0], last[1])) ++last;
    std::ifstream source(root / first->place.file);
    std::string code;
    for (int line = 0; line < first->place.line; ++line) std::getline(source, code);
    const std::string end = last == first ? "" : fmt::format("-{}", last->place.line);
    table.add({fmt::format("{}:{}{}", first->place.file, first->place.line, end), first->what,
               fmt::format("{:.60}", code.erase(0, code.find_first_not_of(' ')))});
    first = last + 1;
  }
  support::Document list;
  list.heading(heading);
  list.add(table);
  return list;
}

}  // namespace

void say_not_checked(support::Document& document, const Strings& builds) {
  if (builds.empty()) return;
  document.say(fmt::format("Builds that were not checked: {}.", support::list_in_words(builds)));
}

int publish_coverage(const Coverage& coverage, const support::Outputs& outputs) {
  Reach all_reach;       // Whether any build has reached each spot.
  Reach runnable_reach;  // The same, with only the spots of the builds that this CPU can run.
  std::map<std::string, Reach> checked = coverage.by_build;
  for (const std::string& build : coverage.not_checked) checked.erase(build);
  for (const auto& [build, reach] : coverage.by_build) add_reach(all_reach, reach);
  for (const auto& [build, reach] : checked) add_reach(runnable_reach, reach);

  support::Table files(
      {"file", ">lines", ">branches", coverage.not_checked.empty() ? "" : ">lines not checked"});
  Json files_json = Json::array();
  for (const auto& [name, row] : totals_by_file(runnable_reach, all_reach)) {
    files.add({name, row.lines.text(), row.branches.text(),
               row.lines_not_checked > 0 ? std::to_string(row.lines_not_checked) : ""});
    files_json.push_back({{"name", name},
                          {"lines", row.lines.all},
                          {"lines_reached", row.lines.reached},
                          {"branches", row.branches.all},
                          {"branches_reached", row.branches.reached},
                          {"lines_not_checked", row.lines_not_checked}});
  }
  support::Table builds({"build", ">lines", ">branches"});
  Misses build_misses;  // The lines that one build misses and another reaches.
  for (const auto& [build, reach] : checked) {
    const Totals totals = totals_by_file(reach, reach)[support::total_row];
    if (!build.empty()) builds.add({build, totals.lines.text(), totals.branches.text()});
    for (const auto& [spot, is_reached] : reach) {
      if (!spot.is_branch && !is_reached && runnable_reach[spot])
        build_misses.push_back({spot.place, "in " + build});
    }
  }
  const auto [lines, branches] = find_misses(coverage, runnable_reach, all_reach);

  const bool has_since = coverage.changed.has_value();  // Then only the changed lines matter.
  support::Document document;
  document.title = "What the corpus reaches";
  document.shows_details = has_since;
  if (!has_since) document.add(files);
  if (!has_since && coverage.by_build.size() > 1) document.add(builds);
  document.add(miss_table("Lines that no input reaches:", lines, coverage.root));
  if (!has_since)
    document.add_details(miss_table("Lines that one build misses:", build_misses, coverage.root));
  document.add_details(miss_table("Branches that none takes:", branches, coverage.root));
  say_not_checked(document, coverage.not_checked);
  document.say("Line by line: " + proximate(coverage.html_index).string());
  if (has_since)
    document.headline(fmt::format("Lines that changed since {} and that no input reaches: {}.",
                                  coverage.since, lines.size()));
  const bool passed = !has_since || lines.empty();
  outputs.publish("fuzz coverage", document,
                  {{"passed", passed},
                   {"not_checked", coverage.not_checked},
                   {"files", files_json},
                   {"missed_lines", lines},
                   {"missed_branches", branches}});
  return passed ? support::exit_ok : support::exit_finding;
}

}  // namespace friends4::fuzz
