#include "core/support/json_file.hpp"
#include "core/support/mapped.hpp"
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

Json time_json(const std::optional<TimeGrowth>& time) {
  if (!time) return {};
  return {{"growth", time->growth.value},
          {"low", time->growth.low},
          {"high", time->growth.high},
          {"old_ns", time->old_nanoseconds},
          {"new_ns", time->new_nanoseconds}};
}

Json growths_json(std::span<const Growth> growths) {
  constexpr std::size_t most_rows = 50;
  return mapped(growths.first(std::min(growths.size(), most_rows)), [](const Growth& each) {
    return Json{{"name", each.name},
                {"growth", each.attributed_change},
                {"time", time_json(each.time)},
                {"work", each.cost_change},
                {"inlining", each.inlining.empty() ? Json() : Json(each.inlining)},
                {"old", counts_json(each.before)},
                {"new", counts_json(each.after)}};
  });
}

Json causes_json(const Causes& causes) {
  Json json{{"functions", growths_json(causes.functions.grew)},
            {"savings", growths_json(causes.functions.shrank)},
            {"lines", growths_json(causes.lines.grew)},
            {"line_savings", growths_json(causes.lines.shrank)}};
  double rest = causes.change;  // What the listed functions leave unexplained.
  for (const char* list : {"functions", "savings"}) {
    for (const Json& row : json[list]) rest -= row["growth"].get<double>();
  }
  json["rest"] = rest;
  return json;
}

Json flame_json(const FlameNode& node) {
  return {{"name", node.name},
          {"old_ns", node.old_nanoseconds},
          {"new_ns", node.new_nanoseconds},
          {"callees", mapped(node.callees, flame_json)}};
}

Json benchmark_json(const BenchmarkGrowth& each) {
  Json json{{"name", each.name},
            {"time", time_json(each.time)},
            {"old", each.counts ? counts_json(each.counts->first) : Json()},
            {"new", each.counts ? counts_json(each.counts->second) : Json()}};
  json.update(causes_json(each.causes));
  json["moved"] = mapped(each.moves, [](const MovedTime& move) {
    return Json{{"from", move.from}, {"to", move.to}, {"part", move.share}};
  });
  if (each.counted_apart) json["counted_apart"] = causes_json(*each.counted_apart);
  for (const auto& [name, share] : each.steps) json["steps"][name] = share;
  json["flame"] = each.flame ? flame_json(*each.flame) : Json();
  return json;
}

}  // namespace

Json explanation_json(const Explanation& explanation) {
  Json json{{"benchmarks", mapped(explanation.benchmarks, benchmark_json)}};
  json.update(causes_json(explanation.causes));
  json["warnings"] = explanation.warnings;
  return json;
}

}  // namespace friends4::bench
