#include "traits.hpp"

namespace friends4::bench {

void Traits::learn(const Sample& run) {
  if (!run.ran()) return;
  constexpr long waits_of_any_process = 4;  // It waits to start, to change core and to end.
  constexpr double seconds_of_idle_threads = 0.001;
  constexpr double least_part = 0.02;
  const support::Usage& usage = run.usage;
  const Series& series = *run.series;

  is_exclusive |= usage.bytes_written > 0;
  const double helper_seconds = usage.cpu_seconds - usage.main_thread_seconds;
  has_helpers |= uses_threads(series.name) ||
                 helper_seconds > std::max(seconds_of_idle_threads, least_part * usage.cpu_seconds);
  const bool gave_up_core = usage.waits > waits_of_any_process;
  may_wait |= gave_up_core || series.by_wall_clock;
  const bool has_both_clocks =
      !run.shared_core && !series.times.empty() && !series.wall_times.empty();
  // The wall time alone would also grow on a busy machine.
  if (gave_up_core && has_both_clocks)
    waits |= mean(series.wall_times) > (1 + least_part) * mean(series.times);
}

}  // namespace friends4::bench
