#include "change.hpp"

#include "bench/report/figures.hpp"
#include "core/support/ending.hpp"

namespace friends4::bench {
namespace {

Change blank_change(const Case& of) {
  return {.name = of.name(),
          .metric = of.metric,
          .rules = of.rules,
          .throughput = of.throughput,
          .seconds = of.seconds};
}

Change change_by(const Case& of, const Observations& before, const Observations& after,
                 const Difference& difference) {
  Change result = change_from(of, difference, before.usual_cost());
  result.invocations = log_ratios(before.invocations, after.invocations);
  result.full_runs = log_ratios(before.full_runs, after.full_runs);
  result.seconds_for_invocation = of.seconds_for_invocation;
  return result;
}

// From 0, the change is reckoned against 1.
Change change_in_count(const Case& of, double before, double after) {
  Change result = change_from(of, judge_exactly(before, after), before);
  const double change = (after - before) / (before > 0 ? before : 1);
  result.change = {change, change, change};
  result.new_cost = after;
  result.counted_iterations = of.counted_iterations;
  return result;
}

std::optional<Change> measured_change(const Case& of) {
  const Contender& old_side = of.contenders.front();
  const Contender& new_side = of.contenders.back();
  const std::optional<Difference> found = of.difference(old_side, new_side);
  if (!found) return std::nullopt;
  if (of.metric.is_exact())
    return change_in_count(of, old_side.costs.usual_cost(), new_side.costs.usual_cost());

  Change result = change_by(of, of.costs_of(old_side), of.costs_of(new_side), *found);
  result.by_wall_clock = of.clocks != Clocks::cpu;
  if (result.verdict == Verdict::slower) return result;
  // More CPU time is a regression too, unless it buys a shorter wait. A full run lacks the CPU time
  // of helpers, so it has no say in that.
  if (of.clocks == Clocks::both && result.verdict != Verdict::faster) {
    const Difference cpu = *judge(old_side.costs, new_side.costs, of.rules, View::batches);
    if (cpu.verdict(of.rules) == Verdict::slower)
      return change_by(of, old_side.costs, new_side.costs, cpu);
  }
  if (result.full_runs.empty()) {
    result.verdict = Verdict::unsure;
    result.obstacle = Obstacle::out_of_time;
  }
  return result;
}

}  // namespace

bool Change::is_open() const {
  if (verdict != Verdict::unsure) return false;
  if (obstacle == Obstacle::fails_in_old || obstacle == Obstacle::fails_in_both) return false;
  return obstacle != Obstacle::none || !change || change->high > rules.ceiling();
}

// An interval narrows with the square root of the number of observations.
double Change::shortfall(double target) const {
  if (!change) return INFINITY;
  const double reach = std::max(change->high - change->value, change->value - change->low);
  const double size = std::abs(change->value);
  const bool may_be_alarm = size > std::max(rules.threshold, rules.layout_luck);
  constexpr double alarm_bounds_are_wider = 1.5;
  const double room = std::max(target - size, may_be_alarm ? size / alarm_bounds_are_wider : 0);
  return std::max(std::pow(reach / room, 2), 1.5);
}

std::optional<Change> change_without_result(const Case& of, bool new_lists_it) {
  const Contender& before = of.contenders.front();
  const Contender& after = of.contenders.back();
  const auto fails = [](const Contender& each) {
    return each.status == Status::failed || each.status == Status::skipped;
  };
  Change result = blank_change(of);
  const auto with = [&](Verdict verdict, Obstacle obstacle, const std::string& remark) {
    result.verdict = verdict;
    result.obstacle = obstacle;
    result.remark = remark;
    return result;
  };
  if (before.status == Status::absent && after.status == Status::absent) return std::nullopt;
  if (after.status == Status::absent && !new_lists_it)
    return with(Verdict::removed, Obstacle::none, "");
  if (before.status == Status::absent && after.status != Status::failed)
    return with(Verdict::added, Obstacle::none,
                after.status == Status::skipped ? after.why_out : "");
  const bool new_fails = fails(after) || after.status == Status::absent;
  if (fails(before) && new_fails)
    return with(Verdict::unsure, Obstacle::fails_in_both,
                "not timed on either side: " + after.why_out);
  if (new_fails) return with(Verdict::failed, Obstacle::none, after.why_out);
  if (fails(before))
    return with(Verdict::unsure, Obstacle::fails_in_old,
                "needs an OLD on which it runs: " + before.why_out);
  return with(Verdict::unsure, Obstacle::out_of_time, "not measured in the time");
}

Change change_from(const Case& of, const Difference& difference, double old_cost) {
  Change result = blank_change(of);
  result.verdict = difference.verdict(of.rules);
  result.change = difference.change();
  result.difference = difference;
  result.old_cost = old_cost;
  // NEW's own costs may come from calmer moments than OLD's, and then contradict the ratios.
  result.new_cost = old_cost * std::exp(difference.bounds.value);
  return result;
}

std::optional<Change> conclude(const Case& of, bool new_lists_it) {
  const Contender& before = of.contenders.front();
  std::optional<Change> measured = measured_change(of);
  if (!measured || !of.contenders.back().is_running()) {
    Case with_old = of;  // An OLD that had run is no excuse for a NEW that fails.
    if (measured) with_old.contenders.front().status = Status::running;
    return change_without_result(with_old, new_lists_it);
  }
  // What was measured stands, and may be too little to pass.
  if (!before.is_running()) measured->remark = "OLD failed later: " + before.why_out;
  return measured;
}

std::optional<double> overall_change(const std::vector<Change>& changes) {
  std::vector<double> logs;
  for (const Change& each : changes) {
    if (each.change && each.metric.is_time()) logs.push_back(std::log1p(each.change->value));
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
  const auto open = std::ranges::count_if(changes, &Change::is_open);
  const bool any_ran =
      open > 0 || any_has(Obstacle::fails_in_old) ||
      std::ranges::any_of(changes, [](const Change& each) { return each.change.has_value(); });

  if (any_is(Verdict::failed) || any_is(Verdict::slower)) return support::exit_finding;
  if (any_has(Obstacle::does_not_build))
    throw std::runtime_error("the last commit does not build, so it was not measured");
  if (!any_ran && any_has(Obstacle::fails_in_both))
    throw std::runtime_error("nothing was timed: every benchmark fails or skips on both sides");
  if (!any_ran && !is_shard) throw std::runtime_error(std::string(no_shared_benchmark));
  if (is_strict && any_is(Verdict::unsure)) return support::exit_finding;
  if (open > 0)
    throw std::runtime_error(
        fmt::format("a large slowdown is not ruled out in {}", counted(open, "benchmark")));
  return support::exit_ok;
}

}  // namespace friends4::bench
