#include "bench/report/charts.hpp"
#include "bench/report/figures.hpp"
#include "core/support/mapped.hpp"
#include "explain.hpp"

namespace friends4::bench {
namespace {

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

Cells joined(std::initializer_list<Cells> groups) {
  Cells all;
  for (const Cells& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

support::Table totals_table(const std::vector<BenchmarkGrowth>& benchmarks, Subject subject) {
  const bool any_counts = std::ranges::any_of(
      benchmarks, [](const BenchmarkGrowth& each) { return each.counts.has_value(); });
  support::Table table(
      joined({{"for each iteration", ">time", subject == Subject::one_side ? "" : "verdict"},
              any_counts ? count_headings : Cells()}));
  for (const BenchmarkGrowth& each : benchmarks) {
    Cells cells{each.name, "", ""};  // The name, the time and the verdict.
    if (each.time)
      cells[1] = from_to(duration_text(each.time->old_nanoseconds),
                         duration_text(each.time->new_nanoseconds));
    if (each.time && subject != Subject::one_side)
      cells[2] = fmt::format("{} {}", name_of(each.verdict), percent_text(each.time->growth.value));
    if (each.counts) cells = joined({cells, count_cells(each.counts->first, each.counts->second)});
    table.add(cells);
  }
  return table;
}

// Shows each sampled benchmark's share of time in each --step. An unsampled benchmark has no steps.
support::Table steps_table(const std::vector<BenchmarkGrowth>& benchmarks) {
  const auto steps =
      std::ranges::max(benchmarks, {}, [](const auto& each) { return each.steps.size(); }).steps;
  support::Table table(joined({{"share of the time"},
                               mapped(steps, [](const auto& step) { return ">" + step.first; }),
                               {">the rest"}}));
  for (const BenchmarkGrowth& each : benchmarks) {
    if (each.steps.empty()) continue;
    Cells cells{each.name};
    double rest = 1;
    for (const auto& [name, share] : each.steps) {
      cells.push_back(fmt::format("{:.0f}%", 100 * share));
      rest -= share;
    }
    table.add(joined({cells, {fmt::format("{:.0f}%", 100 * std::max(rest, 0.0))}}));
  }
  return table;
}

// Picks the rows that are large, sure, or a change of inlining. The others may be only noise. What
// grew comes first, unless the whole `change` is a saving.
std::vector<Growth> rows_to_show(const Breakdown& breakdown, double change, bool one_side) {
  std::vector lists{breakdown.grew, breakdown.shrank};
  if (change < 0) std::ranges::reverse(lists);
  double largest_change = 0;
  double largest_cost_change = 0;
  for (const std::vector<Growth>& list : lists) {
    for (const Growth& each : list) {
      largest_change = std::max(largest_change, std::abs(each.attributed_change));
      largest_cost_change = std::max(largest_cost_change, std::abs(each.cost_change));
    }
  }
  // In a comparison, only the largest change and near ties with it count as large.
  const double least_change = largest_change / (one_side ? 20 : 1.01);
  const std::size_t most_rows = one_side ? 10 : 5;
  std::vector<Growth> rows;
  for (std::vector<Growth>& list : lists) {
    std::erase_if(list, [&](const Growth& each) {
      const bool is_large = std::abs(each.attributed_change) > least_change ||
                            std::abs(each.cost_change) > largest_cost_change / 10;
      return !is_large && !each.is_sure() && each.inlining.empty();
    });
    std::copy_n(list.begin(), std::min(list.size(), most_rows), std::back_inserter(rows));
  }
  return rows;
}

// Returns a change such as "+4.0%", or for one side a share of the whole, such as "4.0%".
std::string change_text(double change, bool one_side) {
  return one_side ? fmt::format("{:.1f}%", 100 * std::abs(change)) : percent_text(change);
}

Cells time_cells(const Growth& each, bool one_side) {
  if (!each.time) return Cells(2);
  const auto [value, low, high] = each.time->growth;
  const std::string interval = change_text(one_side ? std::max(low, 0.0) : low, one_side) + " to " +
                               change_text(high, one_side);
  return {change_text(value, one_side), std::isfinite(high) ? interval : "too few samples"};
}

// Adds the table of `breakdown`, which is either the functions or the lines of `causes`. Its last
// row is "the rest", so that the rows add up to the whole change.
void add_breakdown(support::Document& document, const Causes& causes, const Breakdown& breakdown,
                   const std::string& name_heading, const std::vector<MovedTime>& moves,
                   bool one_side) {
  const std::vector<Growth> rows = rows_to_show(breakdown, causes.change, one_side);
  // On a phone, the table's last column is out of sight. So the page lists the names above it.
  for (const Growth& each : rows)
    document.draw(markup("<p><b>{}</b> {}</p>", change_text(each.attributed_change, one_side),
                         marked_name(each)));
  const bool has_counts = std::ranges::any_of(
      rows, [](const Growth& each) { return each.cost_change != 0 || each.after.cost() > 0; });
  const Cells headings = joined({causes.by_time ? Cells{">time", ">interval"} : Cells(),
                                 has_counts ? joined({{">counted cost"}, count_headings}) : Cells(),
                                 {name_heading}});
  support::Table table(headings);
  double rest = causes.change;
  for (const Growth& each : rows) {
    const Cells counts = joined({{change_text(each.cost_change, one_side)},
                                 count_cells(one_side ? each.after : each.before, each.after)});
    table.add(joined({causes.by_time ? time_cells(each, one_side) : Cells(),
                      has_counts ? counts : Cells(),
                      {marked_name(each)}}));
    rest -= each.attributed_change;
  }
  const auto add_row = [&](const std::string& first_cell, const std::string& last_cell) {
    Cells cells(headings.size());
    cells.front() = first_cell;
    cells.back() = last_cell;
    table.add(cells);
  };
  for (const MovedTime& move : moves)
    add_row("moved", fmt::format("{:.1f}% from {} to {}", 100 * move.share, move.from, move.to));
  add_row(change_text(rest, one_side), "the rest");
  document.add(table);
}

support::Table instruction_table(const BenchmarkGrowth& benchmark) {
  support::Table table({">times run", "old instruction", ">times run", "new instruction"});
  const auto runs = [](const InstructionCount& each) {
    return each.runs > 0 ? count_text(each.runs) : "";
  };
  for (const auto& [before, after] : benchmark.instructions)
    table.add({runs(before), before.example, runs(after), after.example});
  return table;
}

// Returns the verb for a heading such as "What grew in NAME:".
std::string verb_for(const Causes& causes, Subject subject) {
  if (subject == Subject::one_side)
    return causes.by_time ? "takes the time" : "runs the most instructions";
  return causes.is_about_savings() ? "shrank" : "grew";
}

void add_causes(support::Document& document, const Causes& causes, Subject subject,
                const std::vector<MovedTime>& moves) {
  if (causes.main_causes().empty()) return;
  for (const Growth& each : causes.main_causes()) {
    if (!each.inlining.empty()) document.say(fmt::format("{} {}.", each.name, each.inlining));
  }
  const bool one_side = subject == Subject::one_side;
  add_breakdown(document, causes, causes.functions, "function", moves, one_side);
  if (!causes.lines.grew.empty() || !causes.lines.shrank.empty())
    add_breakdown(document, causes, causes.lines, "line", {}, one_side);
}

// Returns true if Callgrind counted the same code that was timed, and saw no change in it.
bool has_same_counts(const BenchmarkGrowth& benchmark) {
  return benchmark.counts && !benchmark.counts_changed && !benchmark.counted_apart;
}

void add_benchmark(support::Document& document, const BenchmarkGrowth& benchmark, Subject subject) {
  const bool time_changed =
      benchmark.verdict == Verdict::slower || benchmark.verdict == Verdict::faster;
  if (time_changed && has_same_counts(benchmark)) {
    document.say(fmt::format(
        "The time of {} changed by {} and its counts did not. Look to what Callgrind cannot see: "
        "the latency of instructions, cache lines that threads share, alignment and system calls.",
        benchmark.name, percent_text(benchmark.time->growth.value)));
  }
  const Causes& causes = benchmark.causes;
  if (causes.main_causes().empty()) {
    // Only the HTML page shows the flame graph, so only the page needs a heading.
    if (benchmark.flame) document.draw(markup("<h2>{}</h2>", benchmark.name));
    for (const MovedTime& move : benchmark.moves)
      document.item(fmt::format("In {}, {:.1f}% of the time moved from {} to {}", benchmark.name,
                                100 * move.share, move.from, move.to));
  } else {
    document.heading(fmt::format("What {} in {}:", verb_for(causes, subject), benchmark.name));
    add_causes(document, causes, subject, benchmark.moves);
  }
  if (benchmark.flame) document.draw(flame_graph(benchmark, subject));
  if (benchmark.counted_apart) {
    document.say(fmt::format(
        "Under Callgrind {} ran other code than was sampled, as a program does that "
        "finds no AVX-512 there. So its counts do not explain its time, and stand apart.",
        benchmark.name));
    add_causes(document, *benchmark.counted_apart, subject, {});
  }
  if (benchmark.instructions.empty()) return;
  document.say(fmt::format("In the hottest lines of {}:", causes.function_to_disassemble().name));
  document.add(instruction_table(benchmark));
}

std::string headline_of(const Explanation& explanation) {
  const Causes& causes = explanation.causes;
  if (causes.main_causes().empty()) return "No function grew or shrank.";
  const Growth& first = causes.main_causes().front();
  const std::string verb =
      explanation.subject == Subject::one_side ? "costs" : verb_for(causes, explanation.subject);
  return fmt::format("What {} most: {}{}.", verb, first.name,
                     first.inlining.empty() ? "" : ", which " + first.inlining);
}

}  // namespace

std::string marked_name(const Growth& growth) {
  return growth.is_old_line ? growth.name + "  (in OLD)" : growth.name;
}

support::Document document_of(const Explanation& explanation) {
  const Subject subject = explanation.subject;
  std::vector<BenchmarkGrowth> benchmarks = explanation.benchmarks;
  if (subject != Subject::one_side)
    std::ranges::stable_sort(benchmarks, std::greater(),
                             [](const auto& each) { return std::abs(each.causes.change); });
  support::Document document;
  document.headline(headline_of(explanation));
  document.add(totals_table(benchmarks, subject));
  if (subject != Subject::one_side && std::ranges::all_of(benchmarks, has_same_counts))
    document.say("The counts did not change.");
  for (const BenchmarkGrowth& benchmark : benchmarks) add_benchmark(document, benchmark, subject);
  if (std::ranges::any_of(benchmarks, [](const auto& each) { return !each.steps.empty(); }))
    document.add(steps_table(benchmarks));
  const auto shows_cost = [](auto& each) {
    return each.counts && !each.causes.main_causes().empty();
  };
  if (std::ranges::any_of(benchmarks, shows_cost))
    document.say(
        "Percentages are of the whole benchmark. The counted cost is its instructions, and ten for "
        "each miss.");
  for (const std::string& warning : explanation.warnings) document.summarise(warning);
  return document;
}

}  // namespace friends4::bench
