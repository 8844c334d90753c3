#include "core/support/json_file.hpp"
#include "report.hpp"

namespace friends4::bench {
namespace {

using support::Json;

Json speedup_json(const ranking::Standings& steady, const std::string& name) {
  return steady.lead(name, baseline_name).value_or(NAN);  // The library writes NaN as null.
}

Json entry_json(const Timing& timing, const RankedGroup& ranked) {
  const Estimate time = ranked.steady_time(timing);
  Json json{{"name", timing.name},
            {"ns_per_board", time.value},
            {"low", time.low},
            {"high", time.high},
            {"speedup", speedup_json(ranked.steady, timing.name)},
            {"clock", timing.by_wall_clock ? "wall" : "cpu"},
            {"mean_ns", timing.tail.mean},
            {"p50_ns", timing.tail.p50()},
            {"p99_ns", timing.tail.p99()},
            {"max_ns", timing.tail.max()},
            {"slowest_board", ranked.group.places[timing.tail.slowest_board]},
            {"allocations", timing.memory.allocations},
            {"bytes", timing.memory.bytes},
            {"peak_bytes", timing.memory.peak_bytes}};
  for (const auto& [name, counts] : timing.events) json[name] = median(counts);
  json["slices"] =
      mapped(timing.slices(), [](double each) { return std::round(each * 100) / 100; });
  return json;
}

using StandingsIn = std::function<const ranking::Standings&(const ranking::Ranking&)>;

Json picks_json(const Report& report, const StandingsIn& standings_in) {
  const ranking::Standings& chosen = standings_in(report.rankings.at(report.criterion));
  Json json{{"pick", chosen.pick}, {"tied", chosen.tied()}};
  for (const auto& [criterion, name] : criterion_names)
    json["pick_by"][name] = standings_in(report.rankings.at(criterion)).pick;
  return json;
}

Json workload_json(const Report& report, std::size_t index) {
  const RankedGroup ranked(report, index);
  const Group& group = ranked.group;
  Json json{{"name", group.name}, {"size", group.size}, {"boards", group.places.size()}};
  json.update(picks_json(
      report, [&](const auto& each) -> auto& { return each.cases[index]; }));
  for (const Timing* timing : ranked.fastest_first)
    json["ranking"].push_back(entry_json(*timing, ranked));
  json["unranked"] = Json::array();
  for (const Contender& each : ranked.steady.unranked)
    json["unranked"].push_back({{"name", each.name}, {"reason", each.why_out}});
  return json;
}

}  // namespace

Json json_of(const Report& report) {
  Json workloads = Json::array();
  while (workloads.size() < report.groups.size())
    workloads.push_back(workload_json(report, workloads.size()));
  const ranking::Ranking& chosen = report.rankings.at(report.criterion);
  Json overall = picks_json(report, &ranking::Ranking::overall);
  overall["speedup"] =
      speedup_json(report.rankings.at(Criterion::mean).overall, chosen.overall.pick);
  if (!chosen.where_it_runs.pick.empty())
    overall["where_it_runs"]["pick"] = chosen.where_it_runs.pick;
  return {{"context", report.context},
          {"by", criterion_names.at(report.criterion)},
          {"warnings", warnings_of(report.groups)},
          {"overall", overall},
          {"workloads", workloads}};
}

}  // namespace friends4::bench
