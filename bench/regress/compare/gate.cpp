#include "gate.hpp"

#include <algorithm>

#include "core/support/ending.hpp"
#include "core/support/terminal.hpp"

namespace friends4::bench {

Ruling rule_on(std::span<const Change> changes, bool strict) {
  const auto any_is = [&](Verdict verdict) {
    return std::ranges::count(changes, verdict, &Change::verdict) > 0;
  };
  const auto any_has = [&](Gap gap) { return std::ranges::count(changes, gap, &Change::gap) > 0; };
  const bool any_ran =
      any_has(Gap::out_of_time) || any_has(Gap::fails_in_old) ||
      std::ranges::any_of(changes, [](const Change& each) { return each.change.has_value(); });

  if (any_is(Verdict::failed) || any_is(Verdict::slower)) return {support::exit_finding};
  if (any_has(Gap::does_not_build))
    return {support::exit_bad_input, "the last commit does not build, so it was not measured"};
  if (any_has(Gap::fails_in_both) && !any_ran)
    return {support::exit_bad_input,
            "nothing was timed: every benchmark fails or skips on both sides"};
  return {strict && any_is(Verdict::unsure) ? support::exit_finding : support::exit_ok};
}

int exit_status(std::span<const Change> changes, bool strict) {
  const Ruling ruling = rule_on(changes, strict);
  if (!ruling.error.empty()) support::note("friends4: " + ruling.error);
  return ruling.status;
}

}  // namespace friends4::bench
