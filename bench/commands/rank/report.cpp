#include "bench/report/ranking/report.hpp"

#include "core/project/pattern.hpp"
#include "core/support/installation.hpp"
#include "core/support/json_file.hpp"
#include "core/support/mapped.hpp"
#include "core/support/quoting.hpp"
#include "rank.hpp"

namespace friends4::bench {
namespace {

using support::Json;

std::vector<std::string> all_warnings(const RankResult& result) {
  std::vector<std::string> open;
  for (const ranking::RankedCase& each : result.ranking.cases) {
    if (std::ranges::count(each.entries, Verdict::unsure, &ranking::Entry::verdict) > 0)
      open.push_back(name_of(each.parts));
  }
  if (result.ranking.cases.size() > 1 &&
      std::ranges::count(result.ranking.overall.entries, Verdict::unsure,
                         &ranking::Entry::verdict) > 0 &&
      open.empty())
    open.emplace_back("the overall ranking");
  std::vector<std::string> warnings = result.warnings;
  if (!open.empty())
    warnings.push_back(
        fmt::format("In {}, a tie may hide a lead past the threshold; more --seconds may tell.",
                    briefly(open, "case")));
  return warnings;
}

// Nothing where both the side and the benchmark differ.
std::string explain_command_for(const ranking::Rivalry& rivalry, const Case& of,
                                const std::vector<std::string>& sides) {
  using support::shell_word;
  const Contender& pick = *std::ranges::find(of.contenders, rivalry.pick, &Contender::name);
  const Contender& other = *std::ranges::find(of.contenders, rivalry.runner_up, &Contender::name);
  const std::string start =
      fmt::format("{} bench explain {}", support::launcher(), shell_word(sides[other.side]));
  if (pick.side == other.side)
    return fmt::format("{} --between {} {}", start, shell_word(other.benchmark),
                       shell_word(pick.benchmark));
  if (pick.benchmark != other.benchmark) return "";
  return fmt::format("{} {} --filter {}", start, shell_word(sides[pick.side]),
                     shell_word("^" + literal_pattern(pick.benchmark) + "$"));
}

support::Document document_of(const RankResult& result, const InvestigationOptions& options) {
  const ranking::Ranking& ranked = result.ranking;
  const Metric& metric = ranked.method.metric;
  support::Document document;
  document.origin = result.context;
  ranking::add_results(document, ranked);
  for (const std::string& warning : all_warnings(result)) document.summarise(warning);
  document.headline(ranking::overall_sentence(ranked, metric.is_time() ? "" : metric.name,
                                              ranked.method.baseline));
  if (const auto rivalry = ranking::main_rivalry(ranked)) {
    const std::string command =
        explain_command_for(*rivalry, result.cases[rivalry->case_number], options.sides);
    if (!command.empty())
      ranking::add_next_step(document, *rivalry, command + options.project_flags);
  }
  if (ranked.cases.size() == 1) return document;
  support::Document details;
  for (const ranking::RankedCase& each : ranked.cases) {
    details.heading(name_of(each.parts));
    details.add(ranking::case_table(each, ranked.method), ranking::case_chart(each, ranked.method));
  }
  document.add_details(details);
  return document;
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

Json case_json(const ranking::RankedCase& ranked, const Metric& metric) {
  Json json{{"name", name_of(ranked.parts)}};
  json.update(standings_json(ranked, metric));
  json["unranked"] = mapped(ranked.unranked, [](const Contender& each) {
    return Json{{"name", each.name}, {"reason", each.why_out}};
  });
  return json;
}

}  // namespace

void publish(const RankResult& result, const InvestigationOptions& options, bool details) {
  const ranking::Ranking& ranked = result.ranking;
  const Metric& metric = ranked.method.metric;
  support::Document document = document_of(result, options);
  document.shows_details = details;
  Json overall = standings_json(ranked.overall, metric);
  if (!ranked.where_it_runs.pick.empty())
    overall["where_it_runs"] = standings_json(ranked.where_it_runs, metric);
  const auto cases =
      mapped(ranked.cases, [&](const auto& each) { return case_json(each, metric); });
  options.outputs.publish("bench rank", document,
                          {{"context", result.context},
                           {"metric", metric.name},
                           {"warnings", all_warnings(result)},
                           {"overall", overall},
                           {"cases", cases}});
}

}  // namespace friends4::bench
