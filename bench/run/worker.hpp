// Takes samples from a program that has the agent. agent/agent.hpp has the protocol.
#pragma once

#include "sample.hpp"

namespace friends4::bench {

/// What a worker measures besides time. Every meter disturbs the time.
enum class Meter { none, heap, instructions, stacks };

/// Whether the kernel lets a worker sample its own call stacks.
struct SamplingRights {
  int error = 0;             ///< The errno with which the kernel refused, or 0.
  bool with_kernel = false;  ///< The samples include time spent in the kernel.
};

class Worker {
 public:
  /// Starts the program with the agent preloaded, and does not wait for its set-up.
  explicit Worker(support::Command command, Meter meter = Meter::none);
  /// Gives the program a moment to end by itself.
  ~Worker();

  /// Returns false if the program could not be made a worker.
  bool wait_until_ready(support::Seconds timeout);

  /// Starts a run, and returns at once. The benchmark's own settings may make it exceed `length`.
  void start_sample(const Listed& benchmark, const Length& length, std::optional<int> core);
  /// Waits for the requested run. After a crash or a hang, every call returns that failure.
  /// The sample has no series if the program could not be made a worker. Throws OutOfTime.
  Sample await_sample(const TimeLimits& limits);

  /// Tells the program to run on to its end, and does not wait for that.
  void dismiss() {
    if (process_) process_->send("");
  }

  [[nodiscard]] bool is_alive() const { return process_.has_value(); }
  [[nodiscard]] SamplingRights sampling_rights() const { return sampling_rights_; }

 private:
  std::optional<std::string> receive_or_kill(support::Seconds timeout, std::string_view delimiter);

  std::string executable_;
  std::optional<support::Process> process_;
  support::Exit exit_;  // How the process ended, once it is gone.
  bool is_ready_ = false;
  SamplingRights sampling_rights_;
  Listed requested_;
  support::Clock::time_point requested_at_;
};

}  // namespace friends4::bench
