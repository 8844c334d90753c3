// What a benchmark does beside computing, which decides how it may be measured.
#pragma once

#include "one_run.hpp"

namespace friends4::bench {

struct Habits {
  bool takes_agent = true;
  /// It writes files, or fails beside another copy. So only one side may be alive at a time.
  bool needs_solitude = false;
  bool has_helpers = false;  ///< Threads or child processes. So it must not be pinned to one core.
  bool waits = false;        ///< In its timed loop.
  bool may_wait = false;     ///< Perhaps only in its set-up.

  /// Or else each sample is a start of the program.
  [[nodiscard]] bool keeps_workers() const { return takes_agent && !needs_solitude; }
  /// Whether its CPU time may leave out a part of its cost.
  [[nodiscard]] bool needs_wall_clock() const { return waits || has_helpers; }
  /// Whether the sides can take turns on one core, without changing what either reports.
  [[nodiscard]] bool can_share_core() const { return !needs_solitude && !has_helpers && !may_wait; }

  /// From a run that had a process to itself.
  void learn(const Sample& run, bool shared_core);
};

}  // namespace friends4::bench
