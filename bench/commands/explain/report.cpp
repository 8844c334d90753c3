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

Cells joined(std::initializer_list<Cells> parts) {
  Cells all;
  for (const Cells& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

support::Table totals_table(const std::vector<BenchmarkGrowth>& benchmarks, Subject subject) {
  const bool any_counts = std::ranges::any_of(
      benchmarks, [](const BenchmarkGrowth& each) { return each.counts.has_value(); });
  support::Table table(
      joined({{"for each iteration", ">time", subject == Subject::one ? "" : "verdict"},
              any_counts ? count_headings : Cells()}));
  for (const BenchmarkGrowth& each : benchmarks) {
    Cells time{each.name, "", ""};
    if (each.time)
      time[1] = from_to(duration_text(each.time->old_nanoseconds),
                        duration_text(each.time->new_nanoseconds));
    if (each.time && subject != Subject::one)
      time[2] = fmt::format("{} {}", name_of(each.verdict), percent_text(each.time->growth.value));
    table.add(joined(
        {time, each.counts ? count_cells(each.counts->first, each.counts->second) : Cells()}));
  }
  return table;
}

// A benchmark that was not sampled has no steps, and gets no row.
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

// Picks the rows that stand out, starting with those that changed as the whole did. What may be
// only noise is left to "the rest".
std::vector<Growth> rows_to_show(const Breakdown& parts, double change, bool is_alone) {
  std::vector lists{parts.grew, parts.shrank};
  if (change < 0) std::ranges::reverse(lists);
  double largest_part = 0;
  double largest_work = 0;
  for (const std::vector<Growth>& list : lists) {
    for (const Growth& each : list) {
      largest_part = std::max(largest_part, std::abs(each.part));
      largest_work = std::max(largest_work, std::abs(each.work));
    }
  }
  const std::size_t most_rows = is_alone ? 10 : 5;
  std::vector<Growth> rows;
  for (std::vector<Growth>& list : lists) {
    std::erase_if(list, [&](const Growth& each) {
      const bool is_large = std::abs(each.part) > largest_part / (is_alone ? 20 : 1.01) ||
                            std::abs(each.work) > largest_work / 10;
      return !is_large && !each.is_sure() && each.inlining.empty();
    });
    std::copy_n(list.begin(), std::min(list.size(), most_rows), std::back_inserter(rows));
  }
  return rows;
}

// With one side a part is a share of the whole, and so has no sign.
std::string part_text(double part, bool is_alone) {
  return is_alone ? fmt::format("{:.1f}%", 100 * std::abs(part)) : percent_text(part);
}

Cells time_cells(const Growth& each, bool is_alone) {
  if (!each.time) return Cells(2);
  const auto [value, low, high] = each.time->growth;
  const std::string interval =
      part_text(is_alone ? std::max(low, 0.0) : low, is_alone) + " to " + part_text(high, is_alone);
  return {part_text(value, is_alone), std::isfinite(high) ? interval : "too few samples"};
}

// Adds the functions or the lines of `causes`. With "the rest", the rows add up to the change.
void add_parts(support::Document& document, const Causes& causes, const Breakdown& parts,
               const std::string& kind, const std::vector<MovedTime>& moves, bool is_alone) {
  const std::vector<Growth> rows = rows_to_show(parts, causes.change, is_alone);
  // On a phone, the table's last column is out of sight. So the page lists the names above it.
  for (const Growth& each : rows)
    document.draw(markup("<p><b>{}</b> {}</p>", part_text(each.part, is_alone), each.name));
  const bool has_counts = std::ranges::any_of(
      rows, [](const Growth& each) { return each.work != 0 || each.after.cost() > 0; });
  const Cells headings = joined({causes.by_time ? Cells{">time", ">interval"} : Cells(),
                                 has_counts ? joined({{">counted cost"}, count_headings}) : Cells(),
                                 {kind}});
  support::Table table(headings);
  double rest = causes.change;
  for (const Growth& each : rows) {
    const Cells counts = joined({{part_text(each.work, is_alone)},
                                 count_cells(is_alone ? each.after : each.before, each.after)});
    table.add(joined({causes.by_time ? time_cells(each, is_alone) : Cells(),
                      has_counts ? counts : Cells(),
                      {each.name}}));
    rest -= each.part;
  }
  const auto add_row = [&](const std::string& first_cell, const std::string& last_cell) {
    Cells cells(headings.size());
    cells.front() = first_cell;
    cells.back() = last_cell;
    table.add(cells);
  };
  for (const MovedTime& move : moves)
    add_row("moved", fmt::format("{:.1f}% from {} to {}", 100 * move.part, move.from, move.to));
  add_row(part_text(rest, is_alone), "the rest");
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

std::string what_changed(const Causes& causes, Subject subject) {
  if (subject == Subject::one)
    return causes.by_time ? "takes the time" : "runs the most instructions";
  return causes.savings_lead() ? "shrank" : "grew";
}

void add_causes(support::Document& document, const Causes& causes, Subject subject,
                const std::vector<MovedTime>& moves) {
  if (causes.leading().empty()) return;
  for (const Growth& each : causes.leading()) {
    if (!each.inlining.empty()) document.say(fmt::format("{} {}.", each.name, each.inlining));
  }
  const bool is_alone = subject == Subject::one;
  add_parts(document, causes, causes.functions, "function", moves, is_alone);
  if (!causes.lines.grew.empty() || !causes.lines.shrank.empty())
    add_parts(document, causes, causes.lines, "line", {}, is_alone);
}

// Returns true if Callgrind counted the code that was timed, and saw no change in it.
bool counts_held(const BenchmarkGrowth& benchmark) {
  return benchmark.counts && !benchmark.counts_changed && !benchmark.counted_apart;
}

void add_benchmark(support::Document& document, const BenchmarkGrowth& benchmark, Subject subject) {
  const bool time_changed =
      benchmark.verdict == Verdict::slower || benchmark.verdict == Verdict::faster;
  if (time_changed && counts_held(benchmark)) {
    document.say(fmt::format(
        "The time of {} changed by {} and its counts did not. Look to what Callgrind cannot see: "
        "the latency of instructions, cache lines that threads share, alignment and system calls.",
        benchmark.name, percent_text(benchmark.time->growth.value)));
  }
  const Causes& causes = benchmark.causes;
  if (causes.leading().empty()) {
    if (benchmark.flame) document.draw(markup("<h2>{}</h2>", benchmark.name));
    for (const MovedTime& move : benchmark.moves)
      document.item(fmt::format("In {}, {:.1f}% of the time moved from {} to {}", benchmark.name,
                                100 * move.part, move.from, move.to));
  } else {
    document.heading(fmt::format("What {} in {}:", what_changed(causes, subject), benchmark.name));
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
  document.say(fmt::format("In the hottest lines of {}:", causes.rewritten().name));
  document.add(instruction_table(benchmark));
}

std::string headline_of(const Explanation& explanation) {
  const Causes& causes = explanation.causes;
  if (causes.leading().empty()) return "No function grew or shrank.";
  const Growth& first = causes.leading().front();
  const std::string verb =
      explanation.subject == Subject::one ? "costs" : what_changed(causes, explanation.subject);
  return fmt::format("What {} most: {}{}.", verb, first.name,
                     first.inlining.empty() ? "" : ", which " + first.inlining);
}

}  // namespace

support::Document document_of(const Explanation& explanation) {
  const Subject subject = explanation.subject;
  std::vector<BenchmarkGrowth> benchmarks = explanation.benchmarks;
  if (subject != Subject::one)
    std::ranges::stable_sort(benchmarks, std::greater(),
                             [](const auto& each) { return std::abs(each.causes.change); });
  support::Document document;
  document.headline(headline_of(explanation));
  document.add(totals_table(benchmarks, subject));
  if (subject != Subject::one && std::ranges::all_of(benchmarks, counts_held))
    document.say("The counts did not change.");
  for (const BenchmarkGrowth& benchmark : benchmarks) add_benchmark(document, benchmark, subject);
  if (std::ranges::any_of(benchmarks, [](const auto& each) { return !each.steps.empty(); }))
    document.add(steps_table(benchmarks));
  const auto shows_cost = [](auto& each) { return each.counts && !each.causes.leading().empty(); };
  if (std::ranges::any_of(benchmarks, shows_cost))
    document.say(
        "Percentages are of the whole benchmark. The counted cost is its instructions, and ten for "
        "each miss.");
  for (const std::string& warning : explanation.warnings) document.summarise(warning);
  return document;
}

}  // namespace friends4::bench
