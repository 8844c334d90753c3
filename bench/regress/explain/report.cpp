#include <fmt/format.h>

#include "bench/report/charts.hpp"
#include "bench/report/figures.hpp"
#include "bench/report/mapped.hpp"
#include "core/support/json_file.hpp"
#include "explain.hpp"

namespace friends4::bench {
namespace {

using support::Json;
using Cells = std::vector<std::string>;

const Cells count_headings{">instructions", ">branch misses", ">cache misses", ">allocations"};

std::string count_text(double count) { return fmt::format("{:.{}f}", count, count < 100 ? 1 : 0); }

std::string from_to(const std::string& before, const std::string& after) {
  return before == after ? after : before + " -> " + after;
}

Cells count_cells(const Counts& before, const Counts& after) {
  Cells cells;
  for (const auto count :
       {&Counts::instructions, &Counts::branch_misses, &Counts::cache_misses, &Counts::allocations})
    cells.push_back(from_to(count_text(before.*count), count_text(after.*count)));
  return cells;
}

Cells joined(std::initializer_list<Cells> parts) {
  Cells all;
  for (const Cells& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

support::Table totals_table(const std::vector<BenchmarkGrowth>& benchmarks) {
  const bool any_counts = std::ranges::any_of(
      benchmarks, [](const BenchmarkGrowth& each) { return each.counts.has_value(); });
  support::Table table(
      joined({{"for each iteration", ">time", "verdict"}, any_counts ? count_headings : Cells()}));
  for (const BenchmarkGrowth& each : benchmarks) {
    Cells time{each.name, "", ""};
    if (const Change& timing = each.timing; timing.change) {
      time[1] = from_to(duration_text(timing.old_cost), duration_text(timing.new_cost));
      time[2] = fmt::format("{} {}", name_of(timing.verdict), percent_text(timing.change->value));
    }
    table.add(joined(
        {time, each.counts ? count_cells(each.counts->first, each.counts->second) : Cells()}));
  }
  return table;
}

// Counts are worth a row only if they are not lost beside the largest growth.
std::vector<Growth> rows_to_show(std::vector<Growth> growths) {
  constexpr std::size_t most_rows = 5;
  const double least_share =
      std::max(std::ranges::max(growths, {}, &Growth::share).share / 20, 0.0);
  std::erase_if(growths,
                [&](const Growth& each) { return !each.time_grew() && each.share <= least_share; });
  growths.resize(std::min(growths.size(), most_rows));
  return growths;
}

support::Table growth_table(const BenchmarkGrowth& benchmark, const std::string& kind,
                            const std::vector<Growth>& growths) {
  const auto if_sampled = [&](Cells cells) { return benchmark.flame ? std::move(cells) : Cells(); };
  const auto if_counted = [&](Cells cells) {
    return benchmark.counts ? std::move(cells) : Cells();
  };
  support::Table table(joined({if_sampled({">time", ">interval"}),
                               if_counted(joined({{">work"}, count_headings})),
                               {kind}}));
  for (const Growth& each : rows_to_show(growths)) {
    const Cells time =
        each.time ? Cells{percent_text(each.time->growth.value), range_text(each.time->growth)}
                  : Cells(2);
    const Cells counts = joined({{percent_text(each.share)}, count_cells(each.before, each.after)});
    table.add(joined({if_sampled(time), if_counted(counts), {each.name}}));
  }
  return table;
}

support::Table instruction_table(const BenchmarkGrowth& benchmark) {
  support::Table table({">runs", "old instruction", ">runs", "new instruction"});
  const auto runs = [](const InstructionCount& each) {
    return each.executed > 0 ? count_text(each.executed) : "";
  };
  for (const auto& [before, after] : benchmark.instructions)
    table.add({runs(before), before.example, runs(after), after.example});
  return table;
}

void add_details(support::Document& document, const BenchmarkGrowth& benchmark) {
  const Change& timing = benchmark.timing;
  if (benchmark.counts && !benchmark.counts_changed() &&
      (timing.verdict == Verdict::slower || timing.verdict == Verdict::faster)) {
    document.say(fmt::format(
        "The time of {} changed by {} and its counts did not. Look to what Callgrind cannot see: "
        "the latency of instructions, cache lines that threads share, alignment and system calls.",
        benchmark.name, percent_text(timing.change->value)));
  }
  if (!benchmark.grew()) {
    if (benchmark.flame)
      document.draw(markup("<h2>{}</h2>{}", benchmark.name, time_figures(benchmark)));
    return;
  }
  document.heading(fmt::format("What grew in {}:", benchmark.name));
  if (benchmark.flame) document.draw(time_figures(benchmark));
  document.add(growth_table(benchmark, "function", benchmark.functions));
  if (!benchmark.lines.empty()) document.add(growth_table(benchmark, "line", benchmark.lines));
  if (benchmark.instructions.empty()) return;
  document.say(fmt::format("In the hottest lines of {}:", benchmark.functions[0].name));
  document.add(instruction_table(benchmark));
}

double overall_growth(const BenchmarkGrowth& each) {
  if (each.timing.verdict == Verdict::slower) return each.timing.change->value;
  return each.counts ? each.counts->second.cost() / std::max(each.counts->first.cost(), 1.0) - 1
                     : 0;
}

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
  return {{"name", node.name},
          {"old_ns", node.old_nanoseconds},
          {"new_ns", node.new_nanoseconds},
          {"callees", mapped(node.callees, flame_json)}};
}

Json benchmark_json(const BenchmarkGrowth& each) {
  const Change& timing = each.timing;
  return {{"name", each.name},
          {"time",
           timing.change ? time_json(*timing.change, timing.old_cost, timing.new_cost) : Json()},
          {"old", each.counts ? counts_json(each.counts->first) : Json()},
          {"new", each.counts ? counts_json(each.counts->second) : Json()},
          {"functions", growths_json(each.functions)},
          {"lines", growths_json(each.lines)},
          {"flame", each.flame ? flame_json(*each.flame) : Json()}};
}

}  // namespace

support::Document document_of(const Explanation& explanation) {
  std::vector<BenchmarkGrowth> benchmarks = explanation.benchmarks;
  std::ranges::stable_sort(benchmarks, std::greater(), overall_growth);
  support::Document document;
  document.add(totals_table(benchmarks));
  const auto counts_held = [](const BenchmarkGrowth& each) {
    return each.counts && !each.counts_changed();
  };
  if (std::ranges::all_of(benchmarks, counts_held)) document.say("The counts did not change.");
  for (const BenchmarkGrowth& benchmark : benchmarks) add_details(document, benchmark);
  if (std::ranges::any_of(benchmarks, &BenchmarkGrowth::grew)) {
    document.title = "What grew most: " + explanation.functions.front().name;
  } else {
    document.headline("No function grew.");
  }
  for (const std::string& warning : explanation.warnings) document.summarise(warning);
  return document;
}

Json explanation_json(const Explanation& explanation) {
  return {{"benchmarks", mapped(explanation.benchmarks, benchmark_json)},
          {"functions", growths_json(explanation.functions)},
          {"lines", growths_json(explanation.lines)},
          {"warnings", explanation.warnings}};
}

}  // namespace friends4::bench
