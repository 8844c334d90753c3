// A stand-in for Google Benchmark that builds in a moment, for scratch projects that vendor it. It
// has the names and the layout that the worker relies on. A benchmark states its own time.
#pragma once

// NOLINTBEGIN(readability-identifier-naming): Google Benchmark chose the names.
namespace benchmark {

struct State {
  long remaining_iterations = 0;
  long batch_leftover = 0;
  long max_iterations = 1;
  int nanoseconds = 0;

  void StartKeepRunning();
  void FinishKeepRunning();
};

struct BenchmarkReporter {
  BenchmarkReporter();
};

namespace internal {
struct Benchmark {
  virtual ~Benchmark() = default;
  virtual void Run(State& state) = 0;

  const char* name = nullptr;
};
Benchmark* RegisterBenchmarkInternal(Benchmark* family);
}  // namespace internal

void Initialize(int* argc, char** argv);
int RunSpecifiedBenchmarks();
int RunSpecifiedBenchmarks(BenchmarkReporter* reporter);

/// One that is static registers itself. `work` is one iteration, and returns its made-up time.
class Registered : internal::Benchmark {
 public:
  Registered(const char* own_name, int (*work)()) : work_(work) {
    name = own_name;
    internal::RegisterBenchmarkInternal(this);
  }

 private:
  void Run(State& state) override {
    state.StartKeepRunning();
    for (long left = state.max_iterations; left > 0; --left) state.nanoseconds = work_();
    state.FinishKeepRunning();
  }

  int (*work_)();
};

}  // namespace benchmark
// NOLINTEND(readability-identifier-naming)
