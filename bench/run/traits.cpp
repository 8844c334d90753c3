#include "traits.hpp"

namespace friends4::bench {

void Traits::learn(const Sample& run) {
  if (!run.ran()) return;
  constexpr long unavoidable_waits = 4;  // Any process waits as it starts, changes core and ends.
  constexpr double negligible_seconds = 0.001;
  constexpr double negligible_share = 0.02;
  const support::Usage& usage = run.usage;
  const Series& series = *run.series;

  is_exclusive |= usage.bytes_written > 0;
  const double helper_seconds = usage.cpu_seconds - usage.main_thread_seconds;
  has_helpers |=
      uses_threads(series.name) ||
      helper_seconds > std::max(negligible_seconds, negligible_share * usage.cpu_seconds);
  const bool blocked = usage.waits > unavoidable_waits;
  may_wait |= blocked || series.by_wall_clock;
  const bool has_both_clocks =
      !run.shared_core && !series.times.empty() && !series.wall_times.empty();
  // Wall time also exceeds CPU time on a busy machine, so that counts only if the process blocked.
  if (blocked && has_both_clocks)
    waits |= mean(series.wall_times) > (1 + negligible_share) * mean(series.times);
}

}  // namespace friends4::bench
