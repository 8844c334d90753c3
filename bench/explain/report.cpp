#include <fmt/format.h>

#include "bench/compare/comparison.hpp"
#include "bench/figures.hpp"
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

std::vector<std::string> count_cells(const Counts& before, const Counts& after) {
  return {pair_text(before.instructions, after.instructions),
          pair_text(before.branch_misses, after.branch_misses),
          pair_text(before.cache_misses, after.cache_misses),
          pair_text(before.allocations, after.allocations)};
}

// Leaves out what is lost beside the largest growth.
std::string growth_table(const std::string& kind, std::span<const Growth> growths) {
  constexpr std::size_t most_rows = 6;
  support::Table table({">growth", ">instructions", kind});
  for (const Growth& growth : growths.first(std::min(growths.size(), most_rows))) {
    if (growth.share <= growths.front().share / 50) break;
    table.add({percent_text(growth.share),
               pair_text(growth.before.instructions, growth.after.instructions), growth.name});
  }
  return "\n" + table.text();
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

std::string explanation_text(const Explanation& explanation) {
  support::Table table({"for each board or iteration", ">instructions", ">branch misses",
                        ">cache misses", ">allocations"});
  std::string remarks;
  for (const BenchmarkCounts& benchmark : explanation.benchmarks) {
    std::vector<std::string> cells = count_cells(benchmark.before, benchmark.after);
    cells.insert(cells.begin(), benchmark.name);
    table.add(cells);
    const auto& timing = benchmark.timing;
    if (benchmark.unchanged() && timing &&
        (timing->verdict == Verdict::slower || timing->verdict == Verdict::faster)) {
      remarks += fmt::format(
          "The time of {} changed by {} and its counts did not. Look to what Callgrind cannot see: "
          "the latency of "
          "instructions, alignment, system calls and AVX-512.\n",
          support::printable(benchmark.name), percent_text(timing->change->value));
    }
  }
  std::string text = table.text();
  if (std::ranges::all_of(explanation.benchmarks, &BenchmarkCounts::unchanged)) {
    text += "\nThe counts did not change.\n";
  } else if (explanation.functions.front().share <= 0) {
    text += "\nNo function grew.\n";
  } else {
    text += growth_table("function", explanation.functions);
    if (!explanation.lines.empty()) text += growth_table("line", explanation.lines);
  }
  return text + (remarks.empty() ? "" : "\n") + remarks;
}

Json explanation_json(const Explanation& explanation) {
  Json benchmarks = Json::array();
  for (const BenchmarkCounts& benchmark : explanation.benchmarks) {
    benchmarks.push_back({{"name", benchmark.name},
                          {"old", counts_json(benchmark.before)},
                          {"new", counts_json(benchmark.after)}});
  }
  return {{"benchmarks", benchmarks},
          {"functions", growths_json(explanation.functions)},
          {"lines", growths_json(explanation.lines)}};
}

}  // namespace friends4::bench
