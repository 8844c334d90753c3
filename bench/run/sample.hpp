// What one timed loop of one benchmark gives, and when it must end.
#pragma once

#include <algorithm>

#include "bench/run/results/results.hpp"
#include "core/support/process/process.hpp"

namespace friends4::bench {

/// Thrown at the deadline.
struct OutOfTime {};

struct TimeLimits {
  support::Seconds timeout;  ///< A run that takes longer has failed.
  /// A run that reaches it tells nothing.
  std::optional<support::Clock::time_point> deadline = {};

  [[nodiscard]] support::Seconds for_next_run() const {
    return deadline ? std::min<support::Seconds>(timeout, *deadline - support::Clock::now())
                    : timeout;
  }
  void throw_if_out_of_time() const {
    if (for_next_run().count() <= 0) throw OutOfTime();
  }
};

/// Runs `work`. Returns false if the deadline or an interrupt stops it, so that the caller can
/// still report partial results.
inline bool runs_to_its_end(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const OutOfTime&) {
    return false;
  } catch (const support::Interrupted&) {
    return false;
  }
}

/// As the file itself counts addresses.
struct CodeAddress {
  std::string file;
  std::uint64_t address = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees a pointer in any defaulted <=>.
  auto operator<=>(const CodeAddress&) const = default;
};

struct CallStack {
  double nanoseconds = 0;
  std::vector<CodeAddress> frames;  ///< The innermost first. A caller's lies within its call.
};

/// What the agent measures itself.
struct LoopFigures {
  // The least of any repetition.
  double seconds = 0;  ///< In the timed loop, with its pauses.
  double set_up_seconds = 0;

  // Of the first repetition.
  double iterations = 0;
  double helper_nanoseconds = 0;              ///< The CPU time of other threads.
  std::map<std::string, double> counts = {};  ///< By the name of the metric.
  std::vector<CallStack> stacks = {};
};

struct Sample {
  std::optional<Series> series;  ///< Nothing if the program has no such benchmark.
  Context context = {};
  double seconds = 0;  ///< From the request to the answer.
  LoopFigures loop = {};
  std::string log = {};  ///< Its stderr, if it crashed.
  bool timed_out = false;
  bool crashed = false;
  bool unreadable = false;
  bool shared_core = false;   ///< Then its wall time means nothing.
  support::Usage usage = {};  ///< Its `bytes_written` are all that the process has written.

  [[nodiscard]] bool ran() const { return series && !series->failure; }
  [[nodiscard]] std::int64_t iterations_on_each_thread() const;
  /// Of one iteration in the quickest repetition, with the CPU time of helper threads, which the
  /// library leaves out.
  [[nodiscard]] double time() const;
  /// Of one repetition. Without an agent, this has the set-up too.
  [[nodiscard]] double seconds_in_loop() const { return loop.seconds > 0 ? loop.seconds : seconds; }
};

using Samples = std::vector<Sample>;

inline bool all_ran(const Samples& samples) { return std::ranges::all_of(samples, &Sample::ran); }

/// How long a run is.
struct Length {
  /// For --benchmark_min_time. With none, it is as the library or the program's `main` has it.
  std::string min_time;
  std::int64_t iterations = 1;  ///< The least on each thread. Only an agent can set them.
  int repetitions = 1;

  /// The library is content with its first try.
  static Length exactly(std::int64_t iterations, int repetitions = 1) {
    return {"0.000000001", iterations, repetitions};
  }
  /// Long enough to make up for a cold start.
  static Length brief() { return {"0.004"}; }
  /// The library tries so many iterations first, and then as many as it thinks right.
  static Length full(std::int64_t first_try = 1) { return {"", first_try}; }
};

/// They override what the program's `main` has set, and send the JSON to Process::answer_fd.
std::vector<std::string> flags_for(const Listed& benchmark, const Length& length);

Sample sample_from_json(const Listed& benchmark, std::string_view json);

/// A crash or a hang is a failure of that benchmark.
Sample sample_from_failure(const std::string& name, const support::Exit& exit);

/// For a program without an agent, which was started with `flags_for`.
Sample sample_from_exit(const Listed& benchmark, const support::Exit& exit);

}  // namespace friends4::bench
