// When measuring must end.
#pragma once

#include <algorithm>

#include "core/support/process/process.hpp"

namespace friends4::bench {

/// Thrown at the deadline.
struct OutOfTime {};

struct SampleLimits {
  support::Seconds timeout;  ///< A run that takes longer has failed.
  std::optional<support::Clock::time_point> deadline =
      {};  ///< A run that reaches it tells nothing.

  [[nodiscard]] support::Seconds for_next_run() const {
    return deadline ? std::min<support::Seconds>(timeout, *deadline - support::Clock::now())
                    : timeout;
  }
  void throw_if_out_of_time() const {
    if (for_next_run().count() <= 0) throw OutOfTime();
  }
};

inline support::Clock::time_point after_seconds(double seconds) {
  return support::Clock::now() +
         std::chrono::duration_cast<support::Clock::duration>(support::Seconds(seconds));
}

/// Nothing if the deadline or an interrupt ends `measure`, so that what is known can still be told.
template <class Measure>
auto unless_stopped(Measure measure) -> std::optional<decltype(measure())> {
  try {
    return measure();
  } catch (const OutOfTime&) {
    return std::nullopt;
  } catch (const support::Interrupted&) {
    return std::nullopt;
  }
}

}  // namespace friends4::bench
