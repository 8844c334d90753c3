#include "change.hpp"

#include "bench/report/figures.hpp"
#include "core/support/ending.hpp"

namespace friends4::bench {
namespace {

Change row_for(const Case& task, Verdict verdict, const std::string& remark = "",
               Obstacle obstacle = Obstacle::none) {
  return {.name = task.name(),
          .verdict = verdict,
          .metric = task.metric,
          .rules = task.rules,
          .obstacle = obstacle,
          .remark = remark,
          .throughput = task.throughput,
          .seconds_for_invocation = task.seconds_for_invocation,
          .seconds = task.seconds,
          .counted_iterations = task.counted_iterations};
}

Change paired_row(const Case& task, const Observations& before, const Observations& after,
                  const Difference& difference) {
  Change result = measured_row(task, difference, before.usual_cost(), after.usual_cost());
  result.invocations = log_ratios(before.invocations, after.invocations);
  result.full_runs = log_ratios(before.full_runs, after.full_runs);
  return result;
}

// Judges NEW's observations against OLD's. Returns nullopt if the sides never ran together.
std::optional<Change> measured_change(const Case& task) {
  const Contender& old_side = task.contenders.front();
  const Contender& new_side = task.contenders.back();
  const std::optional<Difference> found = task.difference(old_side, new_side);
  if (!found) return std::nullopt;
  if (task.metric.is_exact())
    return measured_row(task, *found, old_side.costs.usual_cost(), new_side.costs.usual_cost());
  Change result = paired_row(task, task.costs_of(old_side), task.costs_of(new_side), *found);
  result.by_wall_clock = task.clocks != Clocks::cpu;
  if (result.verdict == Verdict::slower) return result;
  // If wall time decided, more CPU time is still a regression, unless the wall time got faster.
  // View::batches leaves out the full runs, which lack the CPU time of helper threads.
  if (task.clocks == Clocks::both && result.verdict != Verdict::faster) {
    const Difference cpu = *judge(old_side.costs, new_side.costs, task.rules, View::batches);
    if (cpu.verdict(task.rules) == Verdict::slower)
      return paired_row(task, old_side.costs, new_side.costs, cpu);
  }
  if (result.full_runs.empty()) {  // No benchmark passes without a full run.
    result.verdict = Verdict::unsure;
    result.obstacle = Obstacle::out_of_time;
  }
  return result;
}

}  // namespace

bool Change::blocks_gate() const {
  if (verdict != Verdict::unsure) return false;
  if (obstacle == Obstacle::fails_in_old || obstacle == Obstacle::fails_in_both) return false;
  return obstacle != Obstacle::none || !estimate || estimate->high > rules.ceiling();
}

Change measured_row(const Case& task, const Difference& difference, double old_cost,
                    double new_cost) {
  Change result = row_for(task, difference.verdict(task.rules));
  result.estimate = difference.change();
  result.difference = difference;
  result.old_cost = old_cost;
  result.new_cost = new_cost;
  const double ratio = new_cost / old_cost;
  const bool has_fallen_to_zero = ratio == 0 && result.verdict == Verdict::faster;
  if (task.metric.is_exact() || has_fallen_to_zero) {
    const double change = change_between(old_cost, new_cost);
    result.estimate = {change, change, change};
  } else if (std::isnormal(ratio)) {
    // Report NEW's cost as OLD's times the paired ratio, so that the row's figures agree. If a
    // counter is 0 there is no true ratio, and NEW keeps its measured cost.
    result.new_cost = old_cost * std::exp(difference.bounds.value);
  }
  return result;
}

std::optional<Change> change_of_case(const Case& task, bool new_lists_it) {
  const Contender& before = task.contenders.front();
  const Contender& after = task.contenders.back();
  std::optional<Change> measured = measured_change(task);
  if (measured && after.is_running()) {
    if (!before.is_running()) measured->remark = "OLD failed later: " + before.drop_reason;
    return measured;
  }
  // An OLD that was measured before it failed counts as working, so NEW is blamed if it fails.
  const Status old_status = measured ? Status::running : before.status;
  const bool old_fails = old_status == Status::failed || old_status == Status::skipped;
  const bool new_fails = !after.is_running() && after.status != Status::out_of_time;
  if (old_status == Status::absent && after.status == Status::absent) return std::nullopt;
  if (after.status == Status::absent && !new_lists_it) return row_for(task, Verdict::removed);
  if (old_status == Status::absent && after.status != Status::failed)
    return row_for(task, Verdict::added, after.status == Status::skipped ? after.drop_reason : "");
  if (old_fails && new_fails)
    return row_for(task, Verdict::unsure, "not timed on either side: " + after.drop_reason,
                   Obstacle::fails_in_both);
  if (new_fails) return row_for(task, Verdict::failed, after.drop_reason);
  if (old_fails)
    return row_for(task, Verdict::unsure, "needs an OLD on which it runs: " + before.drop_reason,
                   Obstacle::fails_in_old);
  return row_for(task, Verdict::unsure, "not measured in the time", Obstacle::out_of_time);
}

std::optional<double> overall_change(const std::vector<Change>& changes) {
  std::vector<double> logs;
  for (const Change& each : changes) {
    if (each.estimate && each.metric.is_time()) logs.push_back(std::log1p(each.estimate->value));
  }
  return logs.empty() ? std::nullopt : std::optional(std::expm1(mean(logs)));
}

int Gate::exit_status(std::span<const Change> changes) const {
  const auto any_is = [&](Verdict verdict) {
    return std::ranges::count(changes, verdict, &Change::verdict) > 0;
  };
  const auto any_has = [&](Obstacle obstacle) {
    return std::ranges::count(changes, obstacle, &Change::obstacle) > 0;
  };
  const auto blocking_rows = std::ranges::count_if(changes, &Change::blocks_gate);
  const bool any_can_run = blocking_rows > 0 || any_has(Obstacle::fails_in_old) ||
                           std::ranges::any_of(changes, &Change::was_measured);

  if (any_is(Verdict::failed) || any_is(Verdict::slower)) return support::exit_finding;
  if (any_has(Obstacle::does_not_build))
    throw std::runtime_error("the last commit does not build, so it was not measured");
  if (!any_can_run && any_has(Obstacle::fails_in_both))
    throw std::runtime_error("nothing was timed: every benchmark fails or skips on both sides");
  if (!any_can_run && !is_shard) throw std::runtime_error(std::string(no_shared_benchmark));
  if (is_strict && any_is(Verdict::unsure)) return support::exit_finding;
  if (blocking_rows > 0)
    throw std::runtime_error(fmt::format("a large slowdown is not ruled out in {}",
                                         counted(blocking_rows, "benchmark")));
  return support::exit_ok;
}

}  // namespace friends4::bench
