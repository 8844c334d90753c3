// What a benchmark does besides computing, which decides how it may be measured.
#pragma once

#include "sample.hpp"

namespace friends4::bench {

struct Traits {
  bool can_use_agent = true;  ///< It can run in a worker.
  /// It writes files, or fails beside another copy. So only one side may be alive at a time.
  bool is_exclusive = false;
  bool has_helpers = false;  ///< It has threads or child processes, so it must not be pinned.
  bool waits = false;        ///< It sleeps or blocks in its timed loop.
  bool may_wait = false;     ///< It sleeps or blocks somewhere, perhaps only in its set-up.

  /// Whether a process stays alive between samples. Otherwise each sample starts a new one.
  [[nodiscard]] bool keeps_workers() const { return can_use_agent && !is_exclusive; }
  /// Whether its CPU time may leave out a part of its cost.
  [[nodiscard]] bool needs_wall_clock() const { return waits || has_helpers; }
  /// Whether the sides can run at once on one core, without changing what either reports.
  [[nodiscard]] bool can_share_core() const { return keeps_workers() && !has_helpers && !may_wait; }

  /// Infers traits from the resources that a first run or a full run used. It never clears one.
  void learn(const Sample& run);
};

}  // namespace friends4::bench
