#include <fmt/format.h>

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

template <class Item = std::string>
std::vector<Item> joined(std::initializer_list<std::type_identity_t<std::vector<Item>>> parts) {
  std::vector<Item> all;
  for (const std::vector<Item>& part : parts) all.insert(all.end(), part.begin(), part.end());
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

/// The rows of one table, which add up to the change.
class CauseTable {
 public:
  CauseTable(const Causes& causes, Subject subject)
      : causes_(causes), is_alone_(subject == Subject::one) {}

  [[nodiscard]] support::Table of(Breakdown Causes::*parts, const std::string& kind,
                                  const std::vector<MovedTime>& moves) const {
    const std::vector<Growth> rows = rows_to_show(causes_.*parts);
    const bool has_times = causes_.by_time;
    const bool has_counts = std::ranges::any_of(
        rows, [](const Growth& each) { return each.work != 0 || each.after.cost() > 0; });
    const auto row = [&](const Cells& time, const Cells& counts, const std::string& name) {
      return joined({has_times ? time : Cells(), has_counts ? counts : Cells(), {name}});
    };
    const auto sum_row = [&](const std::string& figure, const std::string& name) {
      return row({causes_.by_time ? figure : "", ""},
                 {causes_.by_time ? "" : figure, "", "", "", ""}, name);
    };
    support::Table table(
        row({">time", ">interval"}, joined({{">counted cost"}, count_headings}), kind));
    double rest = causes_.change;
    for (const Growth& each : rows) {
      table.add(row(time_cells(each),
                    joined({{part_text(each.work)},
                            count_cells(is_alone_ ? each.after : each.before, each.after)}),
                    each.name));
      rest -= each.part;
    }
    for (const MovedTime& move : moves)
      table.add(sum_row("moved",
                        fmt::format("{:.1f}% from {} to {}", 100 * move.part, move.from, move.to)));
    table.add(sum_row(part_text(rest), "the rest"));
    return table;
  }

 private:
  // The side that explains the change leads. What may be only noise goes into "the rest".
  [[nodiscard]] std::vector<Growth> rows_to_show(const Breakdown& parts) const {
    const std::size_t most_rows = is_alone_ ? 10 : 5;
    double largest_part = 0;
    double largest_work = 0;
    for (const Growth& each : joined<Growth>({parts.grew, parts.shrank})) {
      largest_part = std::max(largest_part, std::abs(each.part));
      largest_work = std::max(largest_work, std::abs(each.work));
    }
    std::vector<Growth> rows;
    for (std::vector<Growth> list : causes_.change < 0 ? std::vector{parts.shrank, parts.grew}
                                                       : std::vector{parts.grew, parts.shrank}) {
      std::erase_if(list, [&](const Growth& each) {
        const bool is_large = std::abs(each.part) > largest_part / (is_alone_ ? 20 : 1.01);
        return !each.is_sure() && !is_large && each.inlining.empty() &&
               std::abs(each.work) <= largest_work / 10;
      });
      std::copy_n(list.begin(), std::min(list.size(), most_rows), std::back_inserter(rows));
    }
    return rows;
  }

  [[nodiscard]] std::string part_text(double part) const {
    return is_alone_ ? fmt::format("{:.1f}%", 100 * std::abs(part)) : percent_text(part);
  }

  [[nodiscard]] Cells time_cells(const Growth& each) const {
    if (!each.time) return Cells(2);
    const Estimate& growth = each.time->growth;
    if (!std::isfinite(growth.high)) return {part_text(growth.value), "too few samples"};
    return {part_text(growth.value), part_text(is_alone_ ? std::max(growth.low, 0.0) : growth.low) +
                                         " to " + part_text(growth.high)};
  }

  const Causes& causes_;
  bool is_alone_;
};

support::Table instruction_table(const BenchmarkGrowth& benchmark) {
  support::Table table({">times run", "old instruction", ">times run", "new instruction"});
  const auto runs = [](const InstructionCount& each) {
    return each.executed > 0 ? count_text(each.executed) : "";
  };
  for (const auto& [before, after] : benchmark.instructions)
    table.add({runs(before), before.example, runs(after), after.example});
  return table;
}

std::string what_changed(const Causes& causes, Subject subject) {
  if (subject == Subject::one)
    return causes.by_time ? "takes the time" : "runs the most instructions";
  return &causes.leading() == &causes.functions.shrank ? "shrank" : "grew";
}

void add_causes(support::Document& document, const Causes& causes, Subject subject,
                const std::vector<MovedTime>& moves) {
  if (causes.leading().empty()) return;
  for (const Growth& each : causes.leading()) {
    if (!each.inlining.empty()) document.say(fmt::format("{} {}.", each.name, each.inlining));
  }
  const CauseTable table(causes, subject);
  document.add(table.of(&Causes::functions, "function", moves));
  if (!causes.lines.grew.empty() || !causes.lines.shrank.empty())
    document.add(table.of(&Causes::lines, "line", {}));
}

void add_benchmark(support::Document& document, const BenchmarkGrowth& benchmark, Subject subject) {
  const bool time_changed =
      benchmark.verdict == Verdict::slower || benchmark.verdict == Verdict::faster;
  if (benchmark.counts && !benchmark.counts_changed() && time_changed && !benchmark.counted_apart) {
    document.say(fmt::format(
        "The time of {} changed by {} and its counts did not. Look to what Callgrind cannot see: "
        "the latency of instructions, cache lines that threads share, alignment and system calls.",
        benchmark.name, percent_text(benchmark.time->growth.value)));
  }
  const Causes& causes = benchmark.causes;
  if (causes.leading().empty()) {
    if (benchmark.flame)
      document.draw(markup("<h2>{}</h2>{}", benchmark.name, time_figures(benchmark, subject)));
    for (const MovedTime& move : benchmark.moves)
      document.item(fmt::format("In {}, {:.1f}% of the time moved from {} to {}", benchmark.name,
                                100 * move.part, move.from, move.to));
  } else {
    document.heading(fmt::format("What {} in {}:", what_changed(causes, subject), benchmark.name));
    if (benchmark.flame) document.draw(time_figures(benchmark, subject));
    add_causes(document, causes, subject, benchmark.moves);
  }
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
  const auto counts_held = [](const BenchmarkGrowth& each) {
    return each.counts && !each.counts_changed() && !each.counted_apart;
  };
  if (subject != Subject::one && std::ranges::all_of(benchmarks, counts_held))
    document.say("The counts did not change.");
  for (const BenchmarkGrowth& benchmark : benchmarks) add_benchmark(document, benchmark, subject);
  if (std::ranges::any_of(benchmarks, [](const auto& each) { return !each.steps.empty(); }))
    document.add(steps_table(benchmarks));
  if (std::ranges::any_of(benchmarks, [](const auto& each) {
        return each.counts && !each.causes.leading().empty();
      }))
    document.say(
        "Percentages are of the whole benchmark. The counted cost is its instructions, and ten for "
        "each miss.");
  for (const std::string& warning : explanation.warnings) document.summarise(warning);
  return document;
}

}  // namespace friends4::bench
