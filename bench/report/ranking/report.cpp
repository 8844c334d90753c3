#include "report.hpp"

#include <algorithm>

#include "bench/report/mapped.hpp"

namespace friends4::bench::ranking {
namespace {

using support::list_in_words;

// With more, a map of winners says it in less room.
constexpr std::size_t most_cases_in_view = 30;

/// Things of which the same is said, in the order of their first mention.
class Groups {
 public:
  struct Group {
    std::string saying;
    std::vector<std::string> names = {};
  };

  void add(const std::string& saying, const std::string& name) {
    auto group = std::ranges::find(all, saying, &Group::saying);
    if (group == all.end()) group = all.insert(group, {saying});
    group->names.push_back(name);
  }

  std::vector<Group> all;
};

support::Table table_of(const WinnerMap& map) {
  support::Table table(mapped(map.front(), [](const std::string& text) { return "<" + text; }));
  for (const auto& row : std::span(map).subspan(1)) table.add(row);
  return table;
}

void add_summary(support::Document& document, const Ranking& ranking) {
  const std::string& baseline = ranking.method.baseline;
  document.add(summary_table(ranking));
  document.say(fmt::format("* is the pick, and = is tied with it. Ratios are against {}.",
                           baseline.empty() ? "the pick" : baseline));
}

void say_who_is_unranked(support::Document& document, const Ranking& ranking) {
  Groups groups;
  for (const RankedCase& each : ranking.cases) {
    for (const Contender& out : each.unranked)
      groups.add(out.name + ": " + out.why_unranked, name_of(each.parts));
  }
  for (const auto& [saying, cases] : groups.all) {
    const bool is_everywhere = cases.size() == ranking.cases.size();
    document.item(is_everywhere ? saying : fmt::format("{} ({})", saying, briefly(cases, "case")));
  }
}

void say_where_winners_change(support::Document& document, const std::vector<Sweep>& sweeps) {
  Groups groups;
  for (const Sweep& sweep : sweeps) {
    for (const Line& line : sweep) groups.add(changes_of_winner(line), line.name);
  }
  for (const auto& [changes, lines] : groups.all) {
    if (changes.empty()) continue;
    document.summarise(lines.front().empty() || (groups.all.size() == 1 && lines.size() > 1)
                           ? fmt::format("Pick {}.", changes)
                           : fmt::format("For {}, pick {}.", briefly(lines, "row"), changes));
  }
}

std::string choice_text(const Standings& standings) {
  if (standings.tied().empty()) return standings.pick;
  return fmt::format("{} (tied with {})", standings.pick, list_in_words(standings.tied()));
}

std::string lead_text(const Standings& standings, std::string rival, const Metric& metric) {
  const auto runner_up = std::ranges::find(standings.entries, Verdict::slower, &Entry::verdict);
  if (rival == standings.pick || standings.find(rival) == nullptr)
    rival = runner_up == standings.entries.end() ? "" : runner_up->name;
  const std::optional<double> lead = standings.lead(standings.pick, rival);
  if (!lead) return "";
  return fmt::format(": {} as {} as {}{}", ratio_text(*lead), metric.is_time() ? "fast" : "good",
                     rival, standings.cases > 1 ? " (geometric mean)" : "");
}

}  // namespace

void add_answer(support::Document& document, const Ranking& ranking) {
  const std::vector<Sweep> sweeps = find_sweeps(ranking.cases);
  std::size_t in_maps = 0;
  for (const Sweep& sweep : sweeps) {
    for (const Line& line : sweep) in_maps += sweep.size() > 1 ? line.steps.size() : 0;
  }
  support::Document summary;
  if (ranking.cases.size() == 1) {
    const RankedCase& only = ranking.cases.front();
    summary.heading(name_of(only.parts));
    summary.add(case_table(only, ranking.method), case_chart(only, ranking.method));
  } else {
    add_summary(summary, ranking);
  }
  const bool maps_suffice = in_maps == ranking.cases.size() && in_maps > most_cases_in_view;
  if (!maps_suffice) document.add(summary);
  for (const Sweep& sweep : sweeps) {
    if (sweep.size() == 1) continue;
    const WinnerMap map = map_of_winners(sweep, ranking.method);
    document.add(table_of(map), map_figure(map));
  }
  if (maps_suffice) document.say("= marks a pick that others are tied with.");
  say_who_is_unranked(document, ranking);
  document.draw(sweep_plots(sweeps, ranking.method));
  if (maps_suffice) document.add_details(summary);
  say_where_winners_change(document, sweeps);
}

std::string overall_sentence(const Ranking& ranking, const std::string& by,
                             const std::string& rival) {
  const Standings& overall = ranking.overall;
  const Standings& partial = ranking.where_it_runs;
  const std::string criterion = by.empty() ? "" : " by " + by;
  if (!partial.pick.empty()) {
    return fmt::format(
        "Overall, pick {}{} where it runs, in {} of {} cases{}. {}.", choice_text(partial),
        criterion, partial.cases, overall.cases, lead_text(partial, rival, ranking.method.metric),
        overall.pick.empty() ? "None runs in all" : "To run in all, pick " + choice_text(overall));
  }
  if (overall.pick.empty()) return "No contender runs in every case, so there is no overall pick.";
  return fmt::format("Overall, pick {}{}{}.", choice_text(overall), criterion,
                     lead_text(overall, rival, ranking.method.metric));
}

}  // namespace friends4::bench::ranking
