#include "core/support/json_file.hpp"
#include "report.hpp"

namespace friends4::bench {
namespace {

using support::Json;

Json entry_json(const Pool& pool, const RankedTiming& timing) {
  Json json{{"name", timing.name},
            {"ns_per_board", timing.steady.value},
            {"low", timing.steady.low},
            {"high", timing.steady.high},
            {"speedup", timing.speedup.value_or(NAN)},  // The library writes NaN as null.
            {"clock", timing.by_wall_clock ? "wall" : "cpu"},
            {"mean_ns", timing.single_boards.mean},
            {"p50_ns", timing.single_boards.p50()},
            {"p99_ns", timing.single_boards.p99()},
            {"max_ns", timing.single_boards.max()},
            {"slowest_board", pool.board_numbers[timing.single_boards.slowest_board]},
            {"allocations", timing.memory.allocations},
            {"bytes", timing.memory.bytes},
            {"peak_bytes", timing.memory.peak_bytes}};
  for (const auto& [name, counts] : timing.events) json[name] = median(counts);
  const auto to_two_decimals = [](double each) { return std::round(each * 100) / 100; };
  json["slices"] = mapped(timing.slice_times(), to_two_decimals);
  return json;
}

// Writes the pick, its ties, and each criterion's pick. `standings_in` selects a pool or overall.
Json picks_json(const Report& report,
                const std::function<ranking::Standings(const ranking::Ranking&)>& standings_in) {
  const ranking::Standings chosen = standings_in(report.rankings.at(report.criterion));
  Json json{{"pick", chosen.pick}, {"tied", chosen.tied()}};
  for (const std::string& criterion : criteria)
    json["pick_by"][criterion] = standings_in(report.rankings.at(criterion)).pick;
  return json;
}

Json workload_json(const Report& report, std::size_t index) {
  const Pool& pool = report.pools[index];
  Json json{{"name", pool.name}, {"size", pool.size}, {"boards", pool.board_numbers.size()}};
  json.update(picks_json(report, [&](const auto& each) { return each.cases[index]; }));
  json["ranking"] = mapped(fastest_first(report, index), std::bind_front(entry_json, pool));
  json["unranked"] = Json::array();
  for (const Contender& each : report.rankings.at("mean").cases[index].unranked)
    json["unranked"].push_back({{"name", each.name}, {"reason", each.drop_reason}});
  return json;
}

}  // namespace

Json json_of(const Report& report) {
  Json workloads = Json::array();
  for (std::size_t index = 0; index < report.pools.size(); ++index)
    workloads.push_back(workload_json(report, index));
  const ranking::Ranking& chosen = report.rankings.at(report.criterion);
  Json overall = picks_json(report, &ranking::Ranking::overall);
  overall["speedup"] =
      report.rankings.at("mean").overall.lead(chosen.overall.pick, baseline_name).value_or(NAN);
  if (!chosen.where_it_runs.pick.empty())
    overall["where_it_runs"]["pick"] = chosen.where_it_runs.pick;
  return {{"context", report.context},
          {"by", report.criterion},
          {"warnings", warnings_of(report.pools)},
          {"overall", overall},
          {"workloads", workloads}};
}

}  // namespace friends4::bench
