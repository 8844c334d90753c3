// Compares a saved result with another, or with a program.
#include "admission.hpp"
#include "bench/report/figures.hpp"
#include "comparison.hpp"
#include "core/support/mapped.hpp"
#include "core/support/terminal.hpp"
#include "engine.hpp"

namespace friends4::bench {
namespace {

using Runs = std::vector<Series>;  ///< Of one benchmark. A saved file has one, with repetitions.

struct Repetitions {
  std::map<std::string, Runs> runs = {};  ///< By the side's names.
  Context context = {};
};

Repetitions saved_repetitions(const Side& side) {
  Repetitions all{.context = side.saved->context};
  for (auto name = side.names.begin(); const Series& series : side.saved->series)
    all.runs[*name++] = {series};
  return all;
}

// Full runs, as the saved result has them, in a new layout each.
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
  for (const std::string& name : names) all.runs[name] = {};
  const auto repeat = [&](const std::string& name, Runs& runs) {
    const Contender alone{.name = name, .benchmark = name};
    Sample run = runner.first_run(alone);
    if (run.ran())
      run = runner.run_in_full({{{&alone, Length::full()}}}, Manner::in_turn).front().front();
    if (run.series) runs.push_back(*run.series);
    progress.show(runner.now() / budget.usual, "measuring");
  };
  runs_to_its_end([&] {
    for (const std::string& name : names) runner.first_run({.name = name, .benchmark = name});
    for (int count = 0; count < fewest || (count < most && runner.now() < budget.usual); ++count) {
      runner.begin_invocation();
      for (auto& [name, runs] : all.runs) {
        if (runs.empty() || !runs.back().failure) repeat(name, runs);
      }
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

// Of their logarithms.
Summary costs_in(const Runs& runs, const Metric& metric, bool by_wall_clock) {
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
  const Summary& given = *runs.front().aggregates;
  return {std::log(given.mean), given.deviation / given.mean, given.count};
}

Change judge_repetitions(Case& of, const Runs& before, const Runs& after) {
  if (of.metric.is_counter())
    of.metric = with_kind_of_counter(
        of.metric, {counters_in(before, of.metric), counters_in(after, of.metric)});
  const auto change_by = [&](bool by_wall_clock) {
    const Summary old_costs = costs_in(before, of.metric, by_wall_clock);
    const Summary new_costs = costs_in(after, of.metric, by_wall_clock);
    Change change =
        change_from(of, judge_unpaired(old_costs, new_costs, of.rules), std::exp(old_costs.mean));
    change.by_wall_clock = by_wall_clock && of.metric.is_time();
    if (std::min(old_costs.count, new_costs.count) < 2)
      change.remark = "repetitions are needed: run with --benchmark_repetitions=10";
    return change;
  };
  Change own = change_by(before.front().by_wall_clock || after.front().by_wall_clock);
  // A file cannot tell a longer wait from a busier machine. So that is no alarm, and no pass.
  Change wall = change_by(/*by_wall_clock=*/true);
  const double beyond_cpu = (1 + wall.change->value) / (1 + std::max(own.change->value, 0.0)) - 1;
  if (own.verdict == Verdict::slower || beyond_cpu <= of.rules.ceiling()) return own;
  wall.verdict = Verdict::unsure;
  wall.remark = "its CPU time does not show that: it waits longer, or the machine was busier";
  return wall;
}

}  // namespace

void compare_unpaired(Comparison& comparison, std::vector<Case>& cases, const Sides& sides,
                      const Settings& settings) {
  if (const auto exact = std::ranges::find_if(settings.metrics, &Metric::is_exact);
      exact != settings.metrics.end())
    throw std::invalid_argument("a saved result has no " + exact->name +
                                "; name revisions or executables");
  std::vector<std::string> names;
  for (const Case& each : cases) {
    if (each.metric == settings.metrics.front()) names.push_back(each.name());
  }
  const std::vector<Repetitions> results = mapped(sides, [&](const Side* side) {
    return side->saved ? saved_repetitions(*side) : repeat_full_runs(*side, names, settings);
  });

  settings.set_rules(cases);
  for (Case& of : cases) {
    const auto runs_of = [&](const Contender& each) -> const Runs& {
      return results[each.side].runs.at(each.benchmark);
    };
    for (Contender& each : of.contenders) {
      if (!sides[each.side]->has(each.benchmark)) {
        each.drop(Status::absent, "");
        continue;
      }
      if (runs_of(each).empty()) each.drop(Status::out_of_time, "");
      for (const Series& series : runs_of(each)) {
        if (admit(each, series, of.metric)) of.throughput = throughput_of(series);
      }
    }
    const Contenders both = of.running();
    check_answers(of, both, mapped(both, [&](const Contender* each) { return &runs_of(*each)[0]; }),
                  settings.checksum, "");
    const std::optional<Change> change =
        of.running().size() == 2
            ? judge_repetitions(of, runs_of(*both.front()), runs_of(*both.back()))
            : change_without_result(of, sides.back()->has(of.name()));
    if (change) comparison.changes.push_back(*change);
  }
  comparison.record_contexts(results.front().context, results.back().context);
  comparison.warnings.emplace_back(
      "This comparison is unpaired: the sides ran at different times, so a busier machine looks "
      "like slower code.");
}

}  // namespace friends4::bench
