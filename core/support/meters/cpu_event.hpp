// The kernel's counters. It uses only the C library, since it also goes into users' programs.
#pragma once

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace friends4::support {

/// Opens a perf event for this process and its future threads. Returns -1 if that fails.
inline int open_event(perf_event_attr event) {
  event.size = sizeof event;
  event.inherit = 1;
  event.exclude_hv = 1;
  constexpr int this_process = 0;
  constexpr int any_core = -1;
  constexpr int no_group = -1;
  return static_cast<int>(
      syscall(SYS_perf_event_open, &event, this_process, any_core, no_group, PERF_FLAG_FD_CLOEXEC));
}

/// Counts a hardware event in user code, summed over the spans from `start` to `stop`.
class CpuEvent {
 public:
  void open(perf_hw_id kind) {
    perf_event_attr event{};
    event.type = PERF_TYPE_HARDWARE;
    event.config = kind;
    event.exclude_kernel = 1;
    event.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    descriptor_ = open_event(event);
  }
  void close() const { ::close(descriptor_); }

  void reset() { sum_ = {}; }
  void start() { add_reading(-1); }  // So the sum grows by the reading at `stop` less this one.
  void stop() { add_reading(+1); }

  /// Returns the count, or 0 if the counter was not running all the time. That can happen though it
  /// opened, as when a hybrid CPU moves the thread to its other kind of core.
  [[nodiscard]] long count() const {
    return sum_.nanoseconds_running == sum_.nanoseconds_enabled ? sum_.count : 0;
  }

 private:
  /// The layout in which the kernel writes a reading.
  struct Reading {
    long count = 0;
    long nanoseconds_enabled = 0;
    long nanoseconds_running = 0;
  };

  void add_reading(long sign) {
    Reading now;
    if (descriptor_ < 0 || read(descriptor_, &now, sizeof now) <= 0) return;
    sum_.count += sign * now.count;
    sum_.nanoseconds_enabled += sign * now.nanoseconds_enabled;
    sum_.nanoseconds_running += sign * now.nanoseconds_running;
  }

  int descriptor_ = -1;
  Reading sum_;
};

}  // namespace friends4::support
