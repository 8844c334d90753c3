// Takes samples from a program that has the agent. agent/agent.hpp has the protocol.
#pragma once

#include "sample.hpp"

namespace friends4::bench {

/// What a worker measures besides time. Every meter disturbs the time.
enum class Meter { none, heap, instructions, stacks };

struct SamplingRights {
  int error = 0;  ///< Why the kernel refused to sample, as errno.
  bool with_kernel = false;
};

/// A program that stays alive between samples.
class Worker {
 public:
  /// Starts the program, which does its set-up while the caller goes on.
  explicit Worker(support::Command start, Meter meter = Meter::none);
  /// Gives the program a moment to end by itself.
  ~Worker();

  /// Returns false if the program could not be made a worker.
  bool wait_until_ready(support::Seconds timeout);

  /// Starts a run, and returns at once. It is longer than `length` if the benchmark asks for that.
  void ask(const Listed& benchmark, const Length& length, std::optional<int> core);
  /// After a crash or a hang the worker is gone, and every further answer is that failure. There
  /// is no series if the program could not be made a worker. Throws OutOfTime.
  Sample answer(const TimeLimits& limits);

  /// Tells the program to run on to its end, and does not wait for that.
  void dismiss();

  [[nodiscard]] bool is_alive() const { return process_.has_value(); }
  [[nodiscard]] SamplingRights sampling_rights() const { return sampling_rights_; }

 private:
  std::optional<std::string> receive(support::Seconds timeout, std::string_view end);

  std::string program_;
  std::optional<support::Process> process_;
  support::Exit exit_;  // How the process ended, once it is gone.
  bool is_ready_ = false;
  SamplingRights sampling_rights_;
  Listed asked_for_;
  support::Clock::time_point asked_at_;
};

}  // namespace friends4::bench
