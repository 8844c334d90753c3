#include <benchmark/benchmark.h>

#include <memory>

namespace {

void spin(int steps) {
  for (int step = 0; step < steps; ++step) benchmark::DoNotOptimize(step);
}

[[gnu::noinline]] void steady_part() {
  for (int step = 0; step < 500; ++step) benchmark::DoNotOptimize(step);
}

inline void growing_part() {
  for (int step = 0; step < STEPS; ++step) {
    auto block = std::make_unique<int>(step);
    benchmark::DoNotOptimize(block);
  }
}

void work(benchmark::State& state) {
  spin(10'000 * STEPS);  // Set-up, which a profile must leave out.
  for ([[maybe_unused]] auto iteration : state) {
    steady_part();
    growing_part();
  }
}

BENCHMARK(work);

}  // namespace

BENCHMARK_MAIN();
