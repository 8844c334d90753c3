// What must still be measured of a rival, before its verdict is final.
#pragma once

#include "bench/stats/case.hpp"

namespace friends4::bench {

enum class Urgency {
  none,
  useful,    ///< It may turn `unsure` into a verdict. That is worth the usual time.
  required,  ///< The gate cannot pass without it, or an alarm is near. That is worth overtime.
};

struct Need {
  Urgency invocation = Urgency::none;
  Urgency full_run = Urgency::none;
  /// While this is true, the full run is put off, since invocations find most regressions sooner.
  bool has_few_invocations = true;
};

/// Says how urgently the rival needs another invocation, and another full run.
Need need_of(const Case& task, const Contender& reference, const Contender& rival);

}  // namespace friends4::bench
