#include "report.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/support/mapped.hpp"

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
  const auto has_other_base = [&](const Standings& each) { return each.base != baseline; };
  std::string base = baseline.empty() ? "the pick" : baseline;
  if (!baseline.empty() && std::ranges::any_of(ranking.cases, has_other_base))
    base += ", or the pick where that is not ranked";
  document.add(summary_table(ranking));
  document.say(
      fmt::format("* is the pick, = is within the threshold of it, and ? needs more --seconds to "
                  "tell. Ratios are against {}.",
                  base));
}

void say_who_is_unranked(support::Document& document, const Ranking& ranking) {
  Groups groups;
  for (const RankedCase& each : ranking.cases) {
    for (const Contender& out : each.unranked)
      groups.add(out.name + ": " + out.why_out, name_of(each.parts));
  }
  for (const auto& [saying, cases] : groups.all) {
    const bool is_everywhere = cases.size() == ranking.cases.size();
    document.item(is_everywhere ? saying : fmt::format("{} ({})", saying, briefly(cases, "case")));
  }
}

void say_where_winners_change(support::Document& document, const std::vector<Sweep>& sweeps,
                              const std::set<std::string>& failed) {
  const auto has_failed_pick = [&](const Step& step) { return failed.contains(step.ranked->pick); };
  Groups groups;
  for (const Sweep& sweep : sweeps) {
    for (const SweepRow& line : sweep) {
      if (std::ranges::none_of(line.steps, has_failed_pick))
        groups.add(changes_of_winner(line), line.name);
    }
  }
  for (const auto& [changes, lines] : groups.all) {
    if (changes.empty()) continue;
    document.summarise(lines.front().empty() || (groups.all.size() == 1 && lines.size() > 1)
                           ? fmt::format("Pick {}.", changes)
                           : fmt::format("For {}, pick {}.", briefly(lines, "row"), changes));
  }
}

std::string choice_text(const Standings& standings) {
  std::vector<std::string> ties;
  for (const bool is_unsure : {false, true}) {
    std::vector<std::string> names = standings.tied();
    std::erase_if(names, [&](const std::string& name) {
      return (standings.find(name)->verdict == Verdict::unsure) != is_unsure;
    });
    if (!names.empty())
      ties.push_back((is_unsure ? "not told apart from " : "tied with ") + list_in_words(names));
  }
  return ties.empty() ? standings.pick
                      : fmt::format("{} ({})", standings.pick, fmt::join(ties, "; "));
}

std::string lead_text(const Standings& standings, std::string rival, const Metric& metric) {
  if (rival == standings.pick || standings.find(rival) == nullptr) rival = standings.runner_up();
  const std::optional<double> lead = standings.lead(standings.pick, rival);
  if (!lead) return "";
  return fmt::format(": {} as {} as {}{}", ratio_text(*lead), metric.is_time() ? "fast" : "good",
                     rival, standings.cases > 1 ? " (geometric mean)" : "");
}

}  // namespace

void add_results(support::Document& document, const Ranking& ranking) {
  if (ranking.overall.cases == 0) return say_who_is_unranked(document, ranking);
  const std::vector<Sweep> sweeps = find_sweeps(ranking.cases);
  std::size_t cases_in_maps = 0;
  for (const Sweep& sweep : sweeps) {
    for (const SweepRow& line : sweep) cases_in_maps += sweep.size() > 1 ? line.steps.size() : 0;
  }
  support::Document summary;
  if (ranking.cases.size() == 1) {
    const RankedCase& only = ranking.cases.front();
    summary.heading(name_of(only.parts));
    summary.add(case_table(only, ranking.method), case_chart(only, ranking.method));
  } else {
    add_summary(summary, ranking);
  }
  const bool maps_suffice =
      cases_in_maps == ranking.cases.size() && cases_in_maps > most_cases_in_view;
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
  say_where_winners_change(document, sweeps, ranking.failed);
}

std::string overall_sentence(const Ranking& ranking, const std::string& by,
                             const std::string& rival) {
  const Standings& overall = ranking.overall;
  const Standings& partial = ranking.where_it_runs;
  const std::string criterion = by.empty() ? "" : " by " + by;
  if (overall.cases == 0) return "Nothing was measured, so there is no pick.";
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

std::optional<Rivalry> main_rivalry(const Ranking& ranking) {
  const Standings& overall =
      ranking.where_it_runs.pick.empty() ? ranking.overall : ranking.where_it_runs;
  std::optional<Rivalry> widest;
  for (std::size_t index = 0; index < ranking.cases.size(); ++index) {
    const double lead = ranking.cases[index].lead(overall.pick, overall.runner_up()).value_or(0);
    if (lead > (widest ? widest->lead : 1))
      widest = {overall.pick, overall.runner_up(), index, lead};
  }
  return widest;
}

void add_next_step(support::Document& document, const Rivalry& rivalry,
                   const std::string& command) {
  document.say(fmt::format("To see why {} is ahead of {}:", rivalry.pick, rivalry.runner_up));
  document.quote(command + '\n');
}

}  // namespace friends4::bench::ranking
