// What one timed loop of one benchmark gives, and when it must end.
#pragma once

#include <algorithm>
#include <cmath>

#include "bench/run/results/results.hpp"
#include "core/support/process/process.hpp"

namespace friends4::bench {

struct OutOfTime {};  ///< Thrown when the deadline has passed.

struct TimeLimits {
  support::Seconds timeout;  ///< A run that takes longer has failed.
  /// A run that reaches the deadline is discarded.
  std::chrono::time_point<support::Clock, support::Seconds> deadline{support::Seconds(INFINITY)};

  [[nodiscard]] support::Seconds for_next_run() const {
    return std::min<support::Seconds>(timeout, deadline - support::Clock::now());
  }
  void throw_if_out_of_time() const {
    if (for_next_run().count() <= 0) throw OutOfTime();
  }
};

/// Runs `work`. Returns false if the deadline or an interrupt stops it, so that the caller can
/// still report partial results.
bool runs_to_completion(const std::function<void()>& work);

/// An address relative to an executable or library, so it is the same in every process.
struct CodeAddress {
  std::string file;
  std::uint64_t address = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees a pointer in any defaulted <=>.
  auto operator<=>(const CodeAddress&) const = default;
};

struct CallStack {
  double nanoseconds = 0;
  std::vector<CodeAddress> frames;  ///< Innermost first. A caller's is in its call instruction.
};

/// What the agent measures, as opposed to what Google Benchmark reports.
struct LoopFigures {
  // These two are the minimum over the repetitions.
  double seconds = 0;  ///< In the timed loop, with its pauses.
  double set_up_seconds = 0;

  // The rest is from the first repetition.
  double iterations = 0;
  double helper_nanoseconds = 0;              ///< The CPU time of other threads.
  std::map<std::string, double> counts = {};  ///< By the name of the metric.
  std::vector<CallStack> stacks = {};
};

struct Sample {
  std::optional<Series> series;  ///< It is nullopt if the program has no such benchmark.
  Context context = {};
  double seconds = 0;  ///< From the request to the answer.
  LoopFigures loop = {};
  std::string log = {};  ///< Its stderr, if it crashed.
  bool crashed = false;
  bool unreadable = false;    ///< Its JSON could not be parsed.
  bool shared_core = false;   ///< It ran beside others on one core, so ignore its wall time.
  support::Usage usage = {};  ///< `bytes_written` is the total since the process started.

  [[nodiscard]] bool ran() const { return series && !series->failure; }
  [[nodiscard]] std::int64_t iterations_on_each_thread() const {
    return std::llround(series->iterations / threads_of(series->name));
  }
  /// Returns the time of an iteration in the quickest repetition, plus helper threads' CPU time.
  [[nodiscard]] double time() const;
  /// Returns the duration of one repetition. Without an agent, that includes the set-up.
  [[nodiscard]] double seconds_in_loop() const { return loop.seconds > 0 ? loop.seconds : seconds; }
};

using Samples = std::vector<Sample>;

/// How long a benchmark is asked to run.
struct Length {
  /// The value of --benchmark_min_time. If it is empty, the library or `main` decides.
  std::string min_time;
  std::int64_t iterations = 1;  ///< The minimum on each thread. Only the agent can set it.
  int repetitions = 1;

  /// The minimum time is 1 ns, so Google Benchmark never retries with more iterations.
  static Length exactly(std::int64_t iterations, int repetitions = 1) {
    return {"0.000000001", iterations, repetitions};
  }
  /// A brief run is just long enough to make up for a cold start.
  static Length brief() { return {"0.004"}; }
  /// Google Benchmark starts with `first_try` iterations, and raises them as it usually does.
  static Length full(std::int64_t first_try = 1) { return {"", first_try}; }

  [[nodiscard]] bool is_exact() const { return min_time == exactly(1).min_time; }
  [[nodiscard]] bool is_full() const { return min_time.empty(); }
};

/// Returns the flags that run only this benchmark, and write its JSON to Process::answer_fd.
std::vector<std::string> flags_to_run(const Listed& benchmark, const Length& length);

/// Returns a sample with no series if the program wrote no JSON, or none for this benchmark.
Sample sample_from_json(const Listed& benchmark, std::string_view json);
/// Reports a crash or a hang as a failure. Throws OutOfTime if the deadline cut the run short.
Sample sample_from_failure(const Listed& benchmark, const support::Exit& exit,
                           const TimeLimits& limits);

/// Takes one sample without the agent. Throws OutOfTime.
Sample sample_in_new_process(const support::Command& command, const Listed& benchmark,
                             const Length& length, const TimeLimits& limits);

}  // namespace friends4::bench
