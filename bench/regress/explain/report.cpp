#include <fmt/core.h>

#include "bench/regress/compare/comparison.hpp"
#include "bench/report/figures.hpp"
#include "core/support/json_file.hpp"
#include "core/support/quoting.hpp"
#include "core/support/table.hpp"
#include "explain.hpp"

namespace friends4::bench {
namespace {

using support::Json;

std::string count_text(double count) { return fmt::format("{:.{}f}", count, count < 100 ? 1 : 0); }

std::string pair_text(double before, double after) {
  return count_text(before) == count_text(after) ? count_text(after)
                                                 : count_text(before) + " -> " + count_text(after);
}

support::Table count_table(std::vector<std::string> headings, const std::string& last) {
  headings.insert(headings.end(),
                  {">instructions", ">branch misses", ">cache misses", ">allocations", last});
  return support::Table(headings);
}

std::vector<std::string> count_row(const std::string& first, const auto& counts,
                                   const std::string& last) {
  const Counts& before = counts.before;
  const Counts& after = counts.after;
  return {first,
          pair_text(before.instructions, after.instructions),
          pair_text(before.branch_misses, after.branch_misses),
          pair_text(before.cache_misses, after.cache_misses),
          pair_text(before.allocations, after.allocations),
          last};
}

// Leaves out what is lost beside the largest growth.
support::Table growth_table(const std::string& kind, std::span<const Growth> growths) {
  constexpr std::size_t most_rows = 5;
  support::Table table = count_table({">growth"}, kind);
  for (const Growth& growth : growths.first(std::min(growths.size(), most_rows))) {
    if (growth.share <= growths.front().share / 20) break;
    table.add(count_row(percent_text(growth.share), growth, growth.name));
  }
  return table;
}

support::Table instruction_table(const BenchmarkCounts& benchmark) {
  support::Table table({">runs", "old instruction", ">runs", "new instruction"});
  const auto runs = [](const InstructionCount& each) {
    return each.executed > 0 ? count_text(each.executed) : "";
  };
  for (const auto& [before, after] : benchmark.instructions)
    table.add({runs(before), before.example, runs(after), after.example});
  return table;
}

Json counts_json(const Counts& counts) {
  return {{"instructions", counts.instructions},
          {"branch_misses", counts.branch_misses},
          {"cache_misses", counts.cache_misses},
          {"allocations", counts.allocations}};
}

Json growths_json(std::span<const Growth> growths) {
  constexpr std::size_t most_rows = 50;
  Json rows = Json::array();
  for (const Growth& growth : growths.first(std::min(growths.size(), most_rows))) {
    rows.push_back({{"name", growth.name},
                    {"growth", growth.share},
                    {"old", counts_json(growth.before)},
                    {"new", counts_json(growth.after)}});
  }
  return rows;
}

}  // namespace

std::string explanation_text(const Explanation& explanation, bool markdown) {
  const auto show = [=](const support::Table& table) {
    return markdown ? table.markdown() : table.text();
  };
  const auto say = [=](const std::string& sentence) {
    return "\n" + (markdown ? support::markdown_text(sentence) : support::printable(sentence)) +
           "\n";
  };
  std::vector<BenchmarkCounts> benchmarks = explanation.benchmarks;
  std::ranges::stable_sort(benchmarks, std::greater(), [](const BenchmarkCounts& each) {
    return each.after.cost() / std::max(each.before.cost(), 1.0);
  });
  support::Table totals = count_table({"for each board or iteration"}, "");
  std::string details;
  for (const BenchmarkCounts& benchmark : benchmarks) {
    totals.add(count_row(benchmark.name, benchmark, ""));
    const auto& timing = benchmark.timing;
    if (benchmark.unchanged() && timing &&
        (timing->verdict == Verdict::slower || timing->verdict == Verdict::faster)) {
      details += say(fmt::format(
          "The time of {} changed by {} and its counts did not. Look to what Callgrind cannot see: "
          "the latency of instructions, alignment, system calls and AVX-512.",
          benchmark.name, percent_text(timing->change->value)));
    }
    if (!benchmark.grew()) continue;
    details += say(fmt::format("What grew in {}:", benchmark.name)) + "\n" +
               show(growth_table("function", benchmark.functions));
    if (!benchmark.lines.empty()) details += "\n" + show(growth_table("line", benchmark.lines));
    if (benchmark.instructions.empty()) continue;
    details += say(fmt::format("In the hottest lines of {}:", benchmark.functions[0].name)) + "\n" +
               show(instruction_table(benchmark));
  }
  if (std::ranges::all_of(benchmarks, &BenchmarkCounts::unchanged))
    return show(totals) + say("The counts did not change.") + details;
  return show(totals) + (details.empty() ? say("No function grew.") : details);
}

Json explanation_json(const Explanation& explanation) {
  Json benchmarks = Json::array();
  for (const BenchmarkCounts& benchmark : explanation.benchmarks) {
    benchmarks.push_back({{"name", benchmark.name},
                          {"old", counts_json(benchmark.before)},
                          {"new", counts_json(benchmark.after)},
                          {"functions", growths_json(benchmark.functions)},
                          {"lines", growths_json(benchmark.lines)}});
  }
  return {{"benchmarks", benchmarks},
          {"functions", growths_json(explanation.functions)},
          {"lines", growths_json(explanation.lines)}};
}

}  // namespace friends4::bench
