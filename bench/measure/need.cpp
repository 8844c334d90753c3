#include "need.hpp"

namespace friends4::bench {
namespace {

// If one invocation in four is slow, the chance that 24 include no slow one is 1 in 1000.
constexpr std::size_t usual_invocations = 24;
constexpr std::size_t most_invocations = 4096;
constexpr std::size_t most_full_runs = 64;

Urgency urgency_of(const Difference& found, const Rules& rules) {
  const Estimate change = found.change();
  const Verdict verdict = found.verdict(rules);
  const bool is_near_alarm =
      change.low > 0 && change.value > std::max(rules.threshold, rules.layout_luck);
  const bool is_under_ceiling = change.high <= rules.ceiling();
  if (verdict != Verdict::slower && (is_near_alarm || !is_under_ceiling)) return Urgency::required;
  // A change just past the threshold may yet fall back within it.
  const bool is_clear = change.low > rules.threshold || change.high < -rules.threshold;
  const bool is_decided = verdict == Verdict::same || (found.is_real(rules) && is_clear);
  const bool is_precise = found.alarm_bounds.high - found.alarm_bounds.low <= 4 * rules.precision;
  return is_decided && is_precise && !found.doubted_by ? Urgency::none : Urgency::useful;
}

}  // namespace

Need need_of(const Case& of, const Contender& reference, const Contender& rival) {
  const std::optional<Difference> brief = of.difference(reference, rival, View::batches);
  if (!brief) return {.invocation = Urgency::required};
  const auto count = [&](std::vector<double> Observations::*kind) {
    return log_ratios(of.costs_of(reference).*kind, of.costs_of(rival).*kind).size();
  };
  const std::size_t invocations = count(&Observations::invocations);
  const std::size_t full_runs = count(&Observations::full_runs);
  const Difference all = full_runs > 0 ? *of.difference(reference, rival) : *brief;

  Need need;
  need.lacks_usual_invocations =
      invocations < usual_invocations && brief->verdict(of.rules) != Verdict::slower;
  const Urgency least = need.lacks_usual_invocations ? Urgency::useful : Urgency::none;
  const bool full_runs_decide = all.view == View::full_runs && !all.doubted_by;
  if (!full_runs_decide && invocations < most_invocations)
    need.invocation = std::max(urgency_of(*brief, of.rules), least);
  if (full_runs == 0) need.full_run = Urgency::required;
  if (all.rests_on(View::full_runs) && full_runs < most_full_runs)
    need.full_run = urgency_of(all, of.rules);
  return need;
}

}  // namespace friends4::bench
