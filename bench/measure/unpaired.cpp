// Compares a saved result with another, or with a program.
#include "admission.hpp"
#include "bench/report/figures.hpp"
#include "comparison.hpp"
#include "core/support/terminal.hpp"
#include "engine.hpp"

namespace friends4::bench {
namespace {

/// The runs of one benchmark. A saved file has just one, which holds the repetitions.
using Runs = std::vector<Series>;

struct Repetitions {
  std::map<std::string, Runs> runs = {};  ///< By the side's name for the benchmark.
  Context context = {};
};

Repetitions saved_repetitions(const Side& side) {
  Repetitions all{.context = side.saved->context};
  for (auto name = side.names.begin(); const Series& series : side.saved->series)
    all.runs[*name++] = {series};
  return all;
}

// Measures a program by full runs, as in a saved result. Each repetition is in a new layout.
Repetitions repeat_full_runs(const Side& side, std::vector<std::string> names,
                             const Settings& settings) {
  constexpr int fewest = 3;
  constexpr int most = 32;
  std::erase_if(names, [&](const std::string& name) { return !side.has(name); });
  const Budget budget = budget_for(names, settings);
  support::note(
      fmt::format("Measuring {} for {}", counted(names.size(), "benchmark"), budget_text(budget)));
  ProcessRunner runner({&side}, settings.timeout);
  runner.set_deadline(budget.limit);
  support::Progress progress;
  Repetitions all;
  const auto add_full_run = [&](const std::string& name, Runs& runs) {
    if (!runs.empty() && runs.back().failure) return;
    const Contender alone{.name = name, .benchmark = name};
    Sample run = runner.first_run(alone);
    if (run.ran())
      run = runner.run_in_full({{{&alone, Length::full()}}}, Scheduling::in_turn).front().front();
    if (run.series) runs.push_back(*run.series);
    progress.show(runner.now() / budget.usual, "measuring");
  };
  runs_to_completion([&] {
    for (const std::string& name : names) runner.first_run({.name = name, .benchmark = name});
    for (int count = 0; count < fewest || (count < most && runner.now() < budget.usual); ++count) {
      runner.begin_invocation();
      for (const std::string& name : names) add_full_run(name, all.runs[name]);
    }
  });
  all.context = runner.context_of(0);
  return all;
}

std::vector<CounterRun> counters_in(const Runs& runs, const Metric& metric) {
  std::vector<CounterRun> all;
  for (const Series& each : runs)
    std::ranges::copy(runs_with_counter(each, metric.name), std::back_inserter(all));
  return all;
}

Summary summarise_log_times(const Runs& runs, bool by_wall_clock) {
  std::vector<double> logarithms;
  for (const Series& each : runs) {
    const bool has_wall = by_wall_clock && !each.wall_times.empty();
    for (const double time : has_wall ? each.wall_times : each.times)
      logarithms.push_back(std::log(time));
  }
  if (!logarithms.empty()) return summarise(logarithms);
  // The file has only aggregates. The deviation of the logarithms is about the relative deviation.
  const Summary& given = *runs.front().aggregates;
  return {std::log(given.mean), given.deviation / given.mean, given.count};
}

Change unpaired_row(const Case& task, const Summary& before, const Summary& after, double old_cost,
                    double new_cost) {
  Change row = measured_row(task, judge_unpaired(before, after, task.rules), old_cost, new_cost);
  if (std::min(before.count, after.count) < 2)
    row.remark = "repetitions are needed: run with --benchmark_repetitions=10";
  return row;
}

// A counter may be 0, which has no logarithm. So each cost is taken as a ratio to OLD's median.
Change judge_counter(Case& task, const Runs& before, const Runs& after) {
  const std::vector runs{counters_in(before, task.metric), counters_in(after, task.metric)};
  task.metric = infer_counter_kind(task.metric, runs);
  const auto cost = [&](CounterRun run) { return task.metric.cost_of(run.value, run.iterations); };
  const std::vector<double> old_costs = mapped(runs.front(), cost);
  const std::vector<double> new_costs = mapped(runs.back(), cost);
  const auto to_log_ratio = std::bind_front(log_ratio, median(old_costs));
  return unpaired_row(task, summarise(mapped(old_costs, to_log_ratio)),
                      summarise(mapped(new_costs, to_log_ratio)), geometric_mean(old_costs),
                      geometric_mean(new_costs));
}

Change judge_repetitions(Case& task, const Runs& before, const Runs& after) {
  if (task.metric.is_counter()) return judge_counter(task, before, after);
  const auto change_by = [&](bool by_wall_clock) {
    const Summary old_logs = summarise_log_times(before, by_wall_clock);
    const Summary new_logs = summarise_log_times(after, by_wall_clock);
    Change change =
        unpaired_row(task, old_logs, new_logs, std::exp(old_logs.mean), std::exp(new_logs.mean));
    change.by_wall_clock = by_wall_clock;
    return change;
  };
  Change usual = change_by(before.front().by_wall_clock || after.front().by_wall_clock);
  // If the wall time grew far more than the CPU time, the code may wait longer, or the machine may
  // have been busier. A file cannot tell which, so the row is then unsure.
  Change wall = change_by(/*by_wall_clock=*/true);
  const double growth_beyond_cpu =
      (1 + wall.estimate->value) / (1 + std::max(usual.estimate->value, 0.0)) - 1;
  if (usual.verdict == Verdict::slower || growth_beyond_cpu <= task.rules.ceiling()) return usual;
  wall.verdict = Verdict::unsure;
  wall.remark = "its CPU time does not show that: it waits longer, or the machine was busier";
  return wall;
}

}  // namespace

void compare_unpaired(Comparison& comparison, std::vector<Case>& cases, const Sides& sides,
                      const Settings& settings) {
  if (const auto exact = filtered(settings.metrics, &Metric::is_exact); !exact.empty())
    throw std::invalid_argument("a saved result has no " + exact.front().name +
                                "; name revisions or executables");
  const auto has_first_metric = [&](const Case& task) {
    return task.metric == settings.metrics[0];
  };
  const std::vector<std::string> names = mapped(filtered(cases, has_first_metric), &Case::name);
  std::vector<Repetitions> results = mapped(sides, [&](const Side* side) {
    return side->saved ? saved_repetitions(*side) : repeat_full_runs(*side, names, settings);
  });

  settings.set_rules(cases);
  for (Case& task : cases) {
    const Runs& before = results.front().runs[task.name()];
    const Runs& after = results.back().runs[task.name()];
    for (Contender& each : task.contenders) {
      const Runs& runs = each.side == 0 ? before : after;
      if (runs.empty())
        each.drop(sides[each.side]->has(task.name()) ? Status::out_of_time : Status::absent, "");
      for (const Series& series : runs) {
        if (keep_or_drop(each, series, task.metric)) task.throughput = throughput_of(series);
      }
    }
    if (task.has_rivals())
      drop_wrong_checksums(task, task.running(), {&before[0], &after[0]}, settings);
    const std::optional<Change> change = task.has_rivals()
                                             ? judge_repetitions(task, before, after)
                                             : change_of_case(task, sides.back()->has(task.name()));
    if (change) comparison.changes.push_back(*change);
  }
  comparison.record_contexts(results.front().context, results.back().context);
  comparison.warnings.emplace_back(
      "This comparison is unpaired: the sides ran at different times, so a busier machine looks "
      "like slower code.");
}

}  // namespace friends4::bench
