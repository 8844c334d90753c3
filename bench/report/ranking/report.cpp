#include "report.hpp"

#include <fmt/ranges.h>

namespace friends4::bench::ranking {
namespace {

/// A remark, and the cases or rows of which it is true.
struct Remark {
  std::string text;
  std::vector<std::string> names = {};
};

void say_who_is_unranked(support::Document& document, const Ranking& ranking) {
  std::vector<Remark> reasons;
  for (const RankedCase& each : ranking.cases) {
    for (const Contender& out : each.unranked) {
      Remark& reason = find_or_add(reasons, {out.name + ": " + out.drop_reason}, &Remark::text);
      reason.names.push_back(name_of(each.parts));
    }
  }
  for (const auto& [reason, cases] : reasons) {
    const bool is_everywhere = cases.size() == ranking.cases.size();
    document.item(is_everywhere ? reason
                                : fmt::format("{} ({})", reason, short_list(cases, "case")));
  }
}

// Adds "For find, pick Flat up to 64, Tree from 512.", unless one of those picks failed elsewhere.
void say_where_winners_change(support::Document& document, const std::vector<Sweep>& sweeps,
                              const std::set<std::string>& failed) {
  const auto has_failed_pick = [&](const Step& step) { return failed.contains(step.ranked->pick); };
  std::vector<Remark> remarks;
  for (const Sweep& sweep : sweeps) {
    for (const SweepRow& row : sweep) {
      if (std::ranges::none_of(row.steps, has_failed_pick))
        find_or_add(remarks, {changes_of_winner(row)}, &Remark::text).names.push_back(row.name);
    }
  }
  for (const auto& [changes, rows] : remarks) {
    if (changes.empty()) continue;
    const bool is_unnamed = rows.front().empty();  // The cases are named by the number alone.
    const bool holds_for_all = remarks.size() == 1 && rows.size() > 1;
    document.summarise(is_unnamed || holds_for_all
                           ? fmt::format("Pick {}.", changes)
                           : fmt::format("For {}, pick {}.", short_list(rows, "row"), changes));
  }
}

// Returns the pick with its ties, as in "a (tied with b; not told apart from c)".
std::string choice_text(const Standings& standings) {
  std::vector<std::string> tied;
  std::vector<std::string> unsure;
  for (const std::string& name : standings.tied())
    (standings.find(name)->verdict == Verdict::unsure ? unsure : tied).push_back(name);
  std::vector<std::string> notes;
  if (!tied.empty()) notes.push_back("tied with " + support::list_in_words(tied));
  if (!unsure.empty()) notes.push_back("not told apart from " + support::list_in_words(unsure));
  if (notes.empty()) return standings.pick;
  return fmt::format("{} ({})", standings.pick, fmt::join(notes, "; "));
}

// Returns the pick's lead over `rival` or else the runner-up: ": 1.52x as fast as Flat", or "".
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
  support::Document summary;
  if (ranking.cases.size() == 1) {
    add_case(summary, ranking.cases.front(), ranking.method);
  } else {
    add_summary(summary, ranking);
  }
  support::Document maps;
  std::size_t cases_in_maps = 0;
  for (const Sweep& sweep : sweeps) {
    if (sweep.size() < 2) continue;  // A map needs several rows.
    add_map_of_winners(maps, sweep, ranking.method);
    for (const SweepRow& row : sweep) cases_in_maps += row.steps.size();
  }
  // If the maps show all of many cases, the far larger summary moves to the details.
  const bool maps_suffice = cases_in_maps == ranking.cases.size() && cases_in_maps > 30;
  if (!maps_suffice) document.add(summary);
  document.add(maps);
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
  document.quote(command);
}

}  // namespace friends4::bench::ranking
