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

Summary summarise_log_costs(const Runs& runs, const Metric& metric, bool by_wall_clock) {
  std::vector<double> costs;
  if (metric.is_counter()) {
    for (const CounterRun& each : counters_in(runs, metric))
      costs.push_back(metric.cost_of(each.value, each.iterations));
  } else {
    for (const Series& each : runs) {
      const bool has_wall = by_wall_clock && !each.wall_times.empty();
      std::ranges::copy(has_wall ? each.wall_times : each.times, std::back_inserter(costs));
    }
  }
  if (!costs.empty()) return summarise(mapped(costs, [](double cost) { return std::log(cost); }));
  // The file has only aggregates. The deviation of the logarithms is about the relative deviation.
  const Summary& given = *runs.front().aggregates;
  return {std::log(given.mean), given.deviation / given.mean, given.count};
}

Change judge_repetitions(Case& task, const Runs& before, const Runs& after) {
  if (task.metric.is_counter())
    task.metric = infer_counter_kind(
        task.metric, {counters_in(before, task.metric), counters_in(after, task.metric)});
  const auto change_by = [&](bool by_wall_clock) {
    const Summary old_costs = summarise_log_costs(before, task.metric, by_wall_clock);
    const Summary new_costs = summarise_log_costs(after, task.metric, by_wall_clock);
    Change change = measured_row(task, judge_unpaired(old_costs, new_costs, task.rules),
                                 std::exp(old_costs.mean), std::exp(new_costs.mean));
    change.by_wall_clock = by_wall_clock && task.metric.is_time();
    if (std::min(old_costs.count, new_costs.count) < 2)
      change.remark = "repetitions are needed: run with --benchmark_repetitions=10";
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
