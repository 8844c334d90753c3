// A Google Benchmark program that stays alive between samples. agent/agent.hpp is what makes it
// one.
#pragma once

#include "sample.hpp"

namespace friends4::bench {

/// A part of the program or of one of its libraries, as it lies in the worker's memory.
struct LoadedCode {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  std::uint64_t base = 0;  ///< An address less this is the one that the file knows.
  std::filesystem::path file;
};

/// What a worker measures beside time. Each but the first disturbs the time.
enum class Meter { none, heap, instructions, stacks };

struct SamplingRights {
  int error = 0;  ///< Why the kernel refused to sample, as errno.
  bool with_kernel = false;
};

class Worker {
 public:
  /// `start` is the program's command. It does its set-up while the caller goes on.
  explicit Worker(support::Command start, Meter meter = Meter::none);
  /// Gives the program a moment to end by itself.
  ~Worker();

  /// False if the program could not be made a worker.
  bool wait_until_ready(support::Seconds timeout);

  /// Starts a run, and returns at once. It is longer than `length` if the benchmark asks for that.
  void ask(const Listed& benchmark, const Length& length, std::optional<int> core);
  /// After a crash or a hang the worker is gone, and every further answer is that failure. There
  /// is no series if the program could not be made a worker.
  Sample answer(support::Seconds timeout);

  /// Lets the program go on to its end, while the caller goes on.
  void dismiss();

  [[nodiscard]] bool is_alive() const { return process_.has_value(); }
  [[nodiscard]] SamplingRights sampling_rights() const { return sampling_rights_; }

 private:
  void end();
  void read_figures(const std::string& text, Sample& sample) const;
  [[nodiscard]] CallStack read_stack(std::istream& fields) const;

  std::filesystem::path program_;
  std::optional<support::Process> process_;
  support::Exit exit_;  // Once it is gone.
  bool is_ready_ = false;
  std::vector<LoadedCode> loaded_code_;
  SamplingRights sampling_rights_;
  Listed asked_for_;
  support::Clock::time_point asked_at_;
};

}  // namespace friends4::bench
