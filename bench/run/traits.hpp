// What a benchmark does besides computing, which decides how it may be measured.
#pragma once

#include "sample.hpp"

namespace friends4::bench {

struct Traits {
  bool takes_agent = true;
  /// It writes files, or fails beside another copy. So only one side may be alive at a time.
  bool is_exclusive = false;
  bool has_helpers = false;  ///< It has threads or child processes, so it must not be pinned.
  bool waits = false;        ///< It waits in its timed loop.
  bool may_wait = false;     ///< It waits somewhere, perhaps only in its set-up.

  /// Without workers, each sample is a new process.
  [[nodiscard]] bool keeps_workers() const { return takes_agent && !is_exclusive; }
  /// Whether its CPU time may leave out a part of its cost.
  [[nodiscard]] bool needs_wall_clock() const { return waits || has_helpers; }
  /// Whether the sides can run at once on one core, without changing what either reports.
  [[nodiscard]] bool can_share_core() const { return keeps_workers() && !has_helpers && !may_wait; }

  /// Adds what a first run or a full run shows.
  void learn(const Sample& run);
};

}  // namespace friends4::bench
