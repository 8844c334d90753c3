#include "bench/report/ranking/report.hpp"

#include "core/project/pattern.hpp"
#include "core/support/installation.hpp"
#include "core/support/json_file.hpp"
#include "core/support/quoting.hpp"
#include "rank.hpp"

namespace friends4::bench {
namespace {

using support::Json;

void add_warnings(std::vector<std::string>& warnings, const ranking::Ranking& ranked,
                  const std::vector<Case>& cases, const Settings& settings) {
  const auto warn = [&](const std::vector<std::string>& names, const char* sentence) {
    if (!names.empty())
      warnings.push_back(fmt::format(fmt::runtime(sentence), short_list(names, "case")));
  };
  const std::vector<Case> contested = filtered(cases, &Case::has_rivals);
  const auto names_if = [&](auto test) { return mapped(filtered(contested, test), &Case::name); };
  const auto lacks_full_run = [&](const Contender& each) {
    return !ranked.method.is_exact && each.is_running() && !each.costs.invocations.empty() &&
           each.costs.full_runs.empty();
  };
  warn(names_if(
           [&](const Case& task) { return !settings.checksum.empty() && !task.answers_compared; }),
       "Answers were not compared in {}: they lack the counter, or ran different iterations.");
  warn(names_if([](const Case& task) { return task.clocks != Clocks::cpu; }),
       "Wall time is ranked in {}, where a contender waits, has threads or asks for it.");
  warn(names_if(
           [&](const Case& task) { return std::ranges::any_of(task.contenders, lacks_full_run); }),
       "No full run fitted in the time in {}, so a cost that is rare or late may be missed.");
  if (support::is_interrupted())
    warnings.emplace_back("The run was interrupted. This is what was known by then.");

  const auto is_unsure = [](const ranking::Standings& each) {
    return std::ranges::count(each.entries, Verdict::unsure, &ranking::Entry::verdict) > 0;
  };
  auto unsure =
      mapped(filtered(ranked.cases, is_unsure), [](auto& task) { return name_of(task.parts); });
  if (unsure.empty() && ranked.cases.size() > 1 && is_unsure(ranked.overall))
    unsure = {"the overall ranking"};
  warn(unsure, "In {}, some are not told apart from the pick. Allow more --seconds.");
}

// Returns the command that explains the pick's lead over the runner-up. Returns "" if they differ
// in both side and benchmark, since `explain` cannot compare those.
std::string explain_command_for(const ranking::Rivalry& rivalry, const Case& task,
                                const std::vector<std::string>& sides) {
  using support::shell_word;
  const Contender& pick = *std::ranges::find(task.contenders, rivalry.pick, &Contender::name);
  const Contender& other = *std::ranges::find(task.contenders, rivalry.runner_up, &Contender::name);
  const std::string start =
      fmt::format("{} bench explain {}", support::launcher(), shell_word(sides[other.side]));
  if (pick.side == other.side)
    return fmt::format("{} --between {} {}", start, shell_word(other.benchmark),
                       shell_word(pick.benchmark));
  if (pick.benchmark != other.benchmark) return "";
  return fmt::format("{} {} --filter {}", start, shell_word(sides[pick.side]),
                     shell_word("^" + literal_pattern(pick.benchmark) + "$"));
}

Json standings_json(const ranking::Standings& standings, const Metric& metric) {
  const auto entry_json = [&](const ranking::Entry& entry) {
    return Json{{"name", entry.name},
                {"ratio", entry.ratio.value},
                {"low", entry.ratio.low},
                {"high", entry.ratio.high},
                {"value", metric.value_of(entry.cost)},
                {"verdict", name_of(entry.verdict)},
                {"remark", view_text(entry.behind)}};
  };
  return {{"pick", standings.pick.empty() ? Json() : Json(standings.pick)},
          {"tied", standings.tied()},
          {"base", standings.base},
          {"ranking", mapped(standings.entries, entry_json)}};
}

Json case_json(const Metric& metric, const ranking::RankedCase& ranked) {
  Json json{{"name", name_of(ranked.parts)}};
  json.update(standings_json(ranked, metric));
  json["unranked"] = mapped(ranked.unranked, [](const Contender& each) {
    return Json{{"name", each.name}, {"reason", each.drop_reason}};
  });
  return json;
}

}  // namespace

void publish(const ranking::Ranking& ranked, const std::vector<Case>& cases, const Context& context,
             std::vector<std::string> warnings, const InvestigationOptions& options) {
  const Metric& metric = ranked.method.metric;
  add_warnings(warnings, ranked, cases, options.settings);
  support::Document document;
  document.origin = context;
  document.shows_details = options.details;
  ranking::add_results(document, ranked);
  for (const std::string& warning : warnings) document.summarise(warning);
  const std::string metric_name = metric.is_time() ? "" : metric.name;
  document.headline(ranking::overall_sentence(ranked, metric_name, ranked.method.baseline));
  if (const auto rivalry = ranking::main_rivalry(ranked)) {
    const std::string command =
        explain_command_for(*rivalry, cases[rivalry->case_number], options.sides);
    if (!command.empty())
      ranking::add_next_step(document, *rivalry, command + options.project_flags);
  }
  support::Document details;
  for (const auto& each : ranked.cases) ranking::add_case(details, each, ranked.method);
  if (ranked.cases.size() > 1) document.add_details(details);

  Json overall = standings_json(ranked.overall, metric);
  if (!ranked.where_it_runs.pick.empty())
    overall["where_it_runs"] = standings_json(ranked.where_it_runs, metric);
  options.outputs.publish("bench rank", document,
                          {{"context", context},
                           {"metric", metric.name},
                           {"warnings", warnings},
                           {"overall", overall},
                           {"cases", mapped(ranked.cases, std::bind_front(case_json, metric))}});
}

}  // namespace friends4::bench
