// One run of one benchmark: the flags that ask for it, when it must end, and what it leaves.
#pragma once

#include <algorithm>

#include "side.hpp"

namespace friends4::bench {

/// Thrown at the deadline.
struct OutOfTime {};

struct SampleLimits {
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

/// As the file itself counts addresses.
struct CodeAddress {
  std::string file;
  std::uint64_t address = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees a pointer in any defaulted <=>.
  auto operator<=>(const CodeAddress&) const = default;
};

struct StackSample {
  double nanoseconds = 0;
  std::vector<CodeAddress> frames;  ///< The innermost first. A caller's lies within its call.
};

/// What a worker measures itself. All but `seconds` is of the benchmark's first run alone.
struct LoopFigures {
  double seconds = 0;  ///< In the timed loop, with its pauses.
  double iterations = 0;
  double helper_nanoseconds = 0;              ///< The CPU time of other threads.
  std::map<std::string, double> counts = {};  ///< By the name of the metric.
  std::vector<StackSample> stacks = {};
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
  double set_up_seconds = 0;  ///< Of a run before it, which did the lazy set-up.
  support::Usage usage = {};  ///< Only if it had a process to itself.

  [[nodiscard]] bool ran() const { return series && !series->failure; }
  /// The series, with the CPU time of other threads, which the library leaves out.
  [[nodiscard]] std::optional<Series> with_helpers() const;
};

/// One for each side, in the order of the sides.
using Samples = std::vector<Sample>;

bool all_ran(const Samples& samples);
std::int64_t iterations_on_each_thread(const Sample& sample);

/// Long enough to make up for the cold caches of a new process.
inline constexpr const char* brief_min_time = "0.004";
/// The library is then content with its first run.
inline constexpr const char* least_min_time = "0.000000001";

/// They override what the program's `main` has set, and send the JSON to Process::answer_fd. With
/// no `min_time`, the run is as long as the library or that `main` would make it.
std::vector<std::string> flags_for(const Listed& benchmark, const std::string& min_time);

Sample sample_from_json(const Listed& benchmark, std::string_view json);

/// A crash or a hang is a failure of that benchmark.
Sample sample_from_failure(const std::string& name, const support::Exit& exit);

/// For a program that cannot be a worker. `start` is its command, and `flags` come from
/// `flags_for`.
Sample run_in_new_process(support::Command start, const Listed& benchmark,
                          const std::vector<std::string>& flags, support::Seconds timeout);

/// Runs the sides one after the other, from the one numbered `first` on.
Samples in_turn(const Sides& sides, std::size_t first, const SampleLimits& limits,
                const std::function<Sample(const Side& side)>& run);

/// Whether --benchmark_min_time takes a count, as it does from version 1.8 on.
bool takes_iteration_counts(const Program& program);

}  // namespace friends4::bench
