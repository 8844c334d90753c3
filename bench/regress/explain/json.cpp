#include "core/support/json_file.hpp"
#include "explain.hpp"

namespace friends4::bench {
namespace {

using support::Json;

Json counts_json(const Counts& counts) {
  return {{"instructions", counts.instructions},
          {"branch_misses", counts.branch_misses},
          {"cache_misses", counts.cache_misses},
          {"allocations", counts.allocations}};
}

Json time_json(const Estimate& growth, double old_nanoseconds, double new_nanoseconds) {
  return {{"growth", growth.value},
          {"low", growth.low},
          {"high", growth.high},
          {"old_ns", old_nanoseconds},
          {"new_ns", new_nanoseconds}};
}

Json growths_json(std::span<const Growth> growths) {
  constexpr std::size_t most_rows = 50;
  Json rows = Json::array();
  for (const Growth& each : growths.first(std::min(growths.size(), most_rows))) {
    const std::optional<TimeGrowth>& time = each.time;
    rows.push_back(
        {{"name", each.name},
         {"growth", each.time_grew() ? time->growth.value : each.share},
         {"time",
          time ? time_json(time->growth, time->old_nanoseconds, time->new_nanoseconds) : Json()},
         {"work", each.share},
         {"old", counts_json(each.before)},
         {"new", counts_json(each.after)}});
  }
  return rows;
}

Json flame_json(const FlameNode& node) {
  Json callees = Json::array();
  for (const FlameNode& callee : node.callees) callees.push_back(flame_json(callee));
  return {{"name", node.name},
          {"old_ns", node.old_nanoseconds},
          {"new_ns", node.new_nanoseconds},
          {"callees", callees}};
}

Json benchmark_json(const BenchmarkGrowth& each) {
  const bool timed = each.timing && each.timing->change;
  return {
      {"name", each.name},
      {"time", timed ? time_json(*each.timing->change, each.timing->old_cost, each.timing->new_cost)
                     : Json()},
      {"old", each.counts ? counts_json(each.counts->first) : Json()},
      {"new", each.counts ? counts_json(each.counts->second) : Json()},
      {"functions", growths_json(each.functions)},
      {"lines", growths_json(each.lines)},
      {"flame", each.flame ? flame_json(*each.flame) : Json()}};
}

}  // namespace

Json explanation_json(const Explanation& explanation) {
  Json benchmarks = Json::array();
  for (const BenchmarkGrowth& benchmark : explanation.benchmarks)
    benchmarks.push_back(benchmark_json(benchmark));
  return {{"benchmarks", benchmarks},
          {"functions", growths_json(explanation.functions)},
          {"lines", growths_json(explanation.lines)},
          {"warnings", explanation.warnings}};
}

}  // namespace friends4::bench
