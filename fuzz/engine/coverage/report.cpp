#include "report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/json_file.hpp"

namespace friends4::fuzz {
namespace {

using support::Json;

struct Share {
  int reached = 0;
  int all = 0;

  void count(bool is_reached) {
    reached += is_reached ? 1 : 0;
    ++all;
  }
  // Rounded down, so that 100% means all.
  [[nodiscard]] std::string text() const {
    const int tenths = all == 0 ? 0 : 1000 * reached / all;
    return all == 0 ? "" : fmt::format("{} of {}, {:5.1f}%", reached, all, tenths / 10.0);
  }
};

struct Totals {
  Share lines;
  Share branches;
  int not_checked = 0;  // Lines.
};

struct Miss {
  SourceLine place;
  std::string what;
};

/// Of the builds that ran, a line counts as reached if any has reached it.
struct Summary {
  std::map<std::string, Totals> rows;  // By file, and their sum.
  std::vector<Miss> lines;
  std::vector<Miss> in_one_build;
  std::vector<Miss> branches;  // On lines that were reached.

  explicit Summary(const Coverage& coverage) {
    Reach ran;
    Reach others;
    for (const auto& [build, reach] : coverage.by_build)
      (std::ranges::count(coverage.not_checked, build) > 0 ? others : ran).add(reach);
    others.add(ran);
    for (const auto& [place, is_reached] : others.lines) {
      const bool could_run = ran.lines.contains(place);
      for (Totals* row : rows_of(place)) {
        if (could_run) row->lines.count(is_reached);
        row->not_checked += could_run ? 0 : 1;
      }
      const bool is_asked_for = coverage.changed ? coverage.changed->contains(place) : could_run;
      if (!is_reached && is_asked_for)
        lines.push_back({place, could_run ? "missed" : "not checked"});
    }
    for (const auto& [build, reach] : coverage.by_build) {
      if (coverage.changed || std::ranges::count(coverage.not_checked, build) > 0) continue;
      for (const auto& [place, is_reached] : reach.lines) {
        if (!is_reached && ran.lines[place]) in_one_build.push_back({place, "in " + build});
      }
    }
    for (const auto& [branch, is_reached] : ran.branches) {
      for (Totals* row : rows_of(branch.place)) row->branches.count(is_reached);
      const bool is_asked_for = !coverage.changed || coverage.changed->contains(branch.place);
      if (!is_reached && is_asked_for && others.lines[branch.place])
        branches.push_back(
            {branch.place, fmt::format("never {} at {}", branch.holds, branch.column)});
    }
  }

  std::vector<Totals*> rows_of(const SourceLine& place) {
    return {&rows[place.file], &rows["in all"]};
  }
};

// A run of lines is one row, with the code of the first.
support::Table table_of_misses(const std::vector<Miss>& misses, const std::filesystem::path& root) {
  const auto is_break = [](const Miss& one, const Miss& next) {
    return next.place != SourceLine{one.place.file, one.place.line + 1} || next.what != one.what;
  };
  support::Table table({"place", "", "code"});
  for (auto first = misses.begin(); first != misses.end();) {
    const auto last = std::min(std::adjacent_find(first, misses.end(), is_break), misses.end() - 1);
    std::ifstream source(root / first->place.file);
    std::string code;
    for (int line = 0; line < first->place.line; ++line) std::getline(source, code);
    table.add({fmt::format("{}:{}{}", first->place.file, first->place.line,
                           last == first ? "" : fmt::format("-{}", last->place.line)),
               first->what, fmt::format("{:.60}", code.erase(0, code.find_first_not_of(' ')))});
    first = last + 1;
  }
  return table;
}

support::Document list_of(const std::string& heading, const std::vector<Miss>& misses,
                          const std::filesystem::path& root) {
  support::Document list;
  if (misses.empty()) return list;
  list.heading(heading);
  list.add(table_of_misses(misses, root));
  return list;
}

Json json_of_misses(const std::vector<Miss>& misses) {
  Json json = Json::array();
  for (const auto& [place, what] : misses)
    json.push_back({{"file", place.file}, {"line", place.line}, {"what", what}});
  return json;
}

Totals totals_of(const Reach& reach) {
  Totals totals;
  for (const auto& [place, is_reached] : reach.lines) totals.lines.count(is_reached);
  for (const auto& [branch, is_reached] : reach.branches) totals.branches.count(is_reached);
  return totals;
}

void add_tables(support::Document& document, const Coverage& coverage, const Summary& summary) {
  support::Table files({"file", ">lines", ">branches", ">lines not checked"});
  for (const auto& [name, row] : summary.rows)
    files.add({name, row.lines.text(), row.branches.text(),
               row.not_checked > 0 ? std::to_string(row.not_checked) : ""});
  document.add(files);
  support::Table builds({"build", ">lines", ">branches"});
  for (const auto& [build, reach] : coverage.by_build) {
    if (build.empty() || std::ranges::count(coverage.not_checked, build) > 0) continue;
    const Totals totals = totals_of(reach);
    builds.add({build, totals.lines.text(), totals.branches.text()});
  }
  if (coverage.by_build.size() > 1) document.add(builds);
}

}  // namespace

void say_not_checked(support::Document& document, const std::vector<std::string>& builds) {
  if (builds.empty()) return;
  document.say(fmt::format("Builds that were not checked: {}.", support::list_in_words(builds)));
}

int publish_coverage(const Coverage& coverage, const support::Outputs& outputs) {
  const Summary summary(coverage);
  support::Document document;
  document.title = "What the corpus reaches";
  if (!coverage.changed) add_tables(document, coverage, summary);
  document.add(list_of("Lines that no input reaches:", summary.lines, coverage.root));
  document.shows_details = coverage.changed.has_value();
  document.add_details(
      list_of("Lines that one build misses:", summary.in_one_build, coverage.root));
  document.add_details(list_of("Branches that none takes:", summary.branches, coverage.root));
  say_not_checked(document, coverage.not_checked);
  document.say("Line by line: " + std::filesystem::proximate(coverage.pages).string());
  if (coverage.changed)
    document.headline(fmt::format("Lines that changed since {} and that no input reaches: {}.",
                                  coverage.since, summary.lines.size()));

  Json files = Json::array();
  for (const auto& [name, row] : summary.rows)
    files.push_back({{"name", name},
                     {"lines", row.lines.all},
                     {"lines_reached", row.lines.reached},
                     {"branches", row.branches.all},
                     {"branches_reached", row.branches.reached},
                     {"lines_not_checked", row.not_checked}});
  const bool passed = !coverage.changed || summary.lines.empty();
  outputs.publish("fuzz coverage", document,
                  {{"passed", passed},
                   {"not_checked", coverage.not_checked},
                   {"files", files},
                   {"missed_lines", json_of_misses(summary.lines)},
                   {"missed_branches", json_of_misses(summary.branches)}});
  return passed ? support::exit_ok : support::exit_finding;
}

}  // namespace friends4::fuzz
