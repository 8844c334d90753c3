// A Google Benchmark program that stays alive between samples. agent/agent.hpp is what makes it
// one.
#pragma once

#include "one_run.hpp"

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

  /// Runs at least so many iterations on each thread, and more only if the benchmark asks for that.
  /// After a crash or a hang the worker is gone.
  Sample sample(const Listed& benchmark, std::int64_t iterations, std::optional<int> core,
                support::Seconds timeout);

  /// In place of all else: one run, with `min_time` as for `flags_for`, and then the program ends.
  /// It has no series if the program could not be made a worker.
  Sample run_once(const Listed& benchmark, const std::string& min_time, std::optional<int> core,
                  support::Seconds timeout);

  /// Lets the program go on to its end, while the caller goes on.
  void dismiss();

  [[nodiscard]] bool is_alive() const { return process_.has_value(); }
  [[nodiscard]] SamplingRights sampling_rights() const { return sampling_rights_; }

 private:
  void request(const Listed& benchmark, std::int64_t iterations, const std::string& min_time,
               std::optional<int> core);
  [[nodiscard]] LoopFigures read_figures(const std::string& text) const;
  [[nodiscard]] StackSample read_stack(std::istream& fields) const;

  std::filesystem::path program_;
  std::optional<support::Process> process_;
  bool is_ready_ = false;
  std::vector<LoadedCode> loaded_code_;
  SamplingRights sampling_rights_;
};

}  // namespace friends4::bench
