// A Google Benchmark program that stays alive between samples. attached/worker.hpp is its end.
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

  /// False if the program could not be made a worker.
  bool wait_until_ready(support::Seconds timeout);

  /// Runs at least so many iterations on each thread, and more only if the benchmark asks for that.
  /// After a crash or a hang the worker is gone.
  Sample sample(const std::string& name, std::int64_t iterations, support::Seconds timeout);

  [[nodiscard]] bool is_alive() const { return process_.has_value(); }
  [[nodiscard]] const std::vector<LoadedCode>& loaded_code() const { return loaded_code_; }
  [[nodiscard]] SamplingRights sampling_rights() const { return sampling_rights_; }

 private:
  [[nodiscard]] LoopFigures read_figures(const std::string& text) const;
  [[nodiscard]] StackSample read_stack(std::istream& fields) const;

  std::filesystem::path program_;
  std::optional<support::Process> process_;
  std::vector<LoadedCode> loaded_code_;
  SamplingRights sampling_rights_;
};

}  // namespace friends4::bench
