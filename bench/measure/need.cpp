#include "need.hpp"

namespace friends4::bench {
namespace {

// If one invocation in four is slow, the chance that 24 include no slow one is 1 in 1000.
constexpr std::size_t enough_invocations = 24;
constexpr std::size_t most_invocations = 4096;
constexpr std::size_t most_full_runs = 64;

// More measuring is required while the gate could go either way, and useful while any doubt stays.
Urgency urgency_of(const Difference& found, const Rules& rules) {
  const Estimate change = found.change();
  const Verdict verdict = found.verdict(rules);
  const bool is_near_alarm =
      change.low > 0 && change.value > std::max(rules.threshold, rules.layout_noise);
  const bool is_under_ceiling = change.high <= rules.ceiling();
  if (verdict != Verdict::slower && (is_near_alarm || !is_under_ceiling)) return Urgency::required;
  // An estimate just past the threshold may yet fall back, so wait for the whole interval to pass.
  const bool is_past_threshold = change.low > rules.threshold || change.high < -rules.threshold;
  const bool is_decided =
      verdict == Verdict::same || (found.is_significant(rules) && is_past_threshold);
  const double half_width = (found.alarm_bounds.high - found.alarm_bounds.low) / 2;
  const bool is_precise = half_width <= 2 * rules.precision;  // Two standard errors.
  return is_decided && is_precise && !found.doubted_by ? Urgency::none : Urgency::useful;
}

}  // namespace

Need need_of(const Case& task, const Contender& reference, const Contender& rival) {
  const std::optional<Difference> by_invocations = task.difference(reference, rival, View::batches);
  if (!by_invocations) return {.invocation = Urgency::required};
  const Observations& before = task.costs_of(reference);
  const Observations& after = task.costs_of(rival);
  const std::size_t invocations = log_ratios(before.invocations, after.invocations).size();
  const std::size_t full_runs = log_ratios(before.full_runs, after.full_runs).size();
  const Difference overall = full_runs > 0 ? *task.difference(reference, rival) : *by_invocations;

  Need need;
  need.has_few_invocations =
      invocations < enough_invocations && by_invocations->verdict(task.rules) != Verdict::slower;
  const Urgency least_urgency = need.has_few_invocations ? Urgency::useful : Urgency::none;
  const bool full_runs_decide = overall.view == View::full_runs && !overall.doubted_by;
  if (!full_runs_decide && invocations < most_invocations)
    need.invocation = std::max(urgency_of(*by_invocations, task.rules), least_urgency);
  // One full run is always needed, and more only if they disagree with the short samples.
  if (full_runs == 0) need.full_run = Urgency::required;
  if (overall.involves(View::full_runs) && full_runs < most_full_runs)
    need.full_run = urgency_of(overall, task.rules);
  return need;
}

}  // namespace friends4::bench
