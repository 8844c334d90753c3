// Benchmarks with one planted cause each, which -DSLOWER switches on. A comment names its line.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <vector>

namespace {

#ifdef SLOWER
constexpr bool slower = true;
#define HELPER [[gnu::noinline]]
#else
constexpr bool slower = false;
#define HELPER inline
#endif

using benchmark::DoNotOptimize;
using benchmark::State;

std::vector<int> numbers(std::size_t count, bool shuffled = false) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  if (shuffled) std::shuffle(values.begin(), values.end(), std::mt19937(1));
  return values;
}

// clang-format off
void loop(State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    for (int step = 0; step < 1000; ++step) DoNotOptimize(step);
    /* loop */ for (int step = 0; slower && step < 100; ++step) DoNotOptimize(step);
  }
}

void allocation(State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    for (int step = 0; step < 900; ++step) DoNotOptimize(step);
    /* allocation */ std::vector<int> scratch(slower ? 10 : 0);
    DoNotOptimize(scratch);
  }
}

HELPER int triple(int value) { return 3 * value; }

void inlining(State& state) {
  const std::vector<int> values = numbers(1000);
  for ([[maybe_unused]] auto iteration : state) {
    int sum = 0;
    /* inlining */ for (const int value : values) sum += triple(value);
    DoNotOptimize(sum);
  }
}

void branch(State& state) {
  const std::vector<int> values = numbers(4000, slower);
  for ([[maybe_unused]] auto iteration : state) {
    for (int value : values) {
      /* branch */ if (value < 2000) DoNotOptimize(value);
    }
  }
}

void stride(State& state) {
  const std::vector<int> values = numbers(std::size_t{1} << 16);
  for ([[maybe_unused]] auto iteration : state) {
    for (std::size_t step = 0; step < 4096; ++step) {
      const std::size_t index = step * (slower ? 16 : 1);
      /* stride */ DoNotOptimize(values[index] + 1);
    }
  }
}

void lookup(State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    static const auto table = [] {
      std::map<int, int> built;
      for (int key = 0; key < (slower ? 30'000 : 10'000); ++key) built[key] = key;
      return built;
    }();
    /* lookup */ for (int key = 0; key < (slower ? 4 : 2); ++key) DoNotOptimize(table.find(key));
  }
}

void paused(State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    state.PauseTiming();
    for (int step = 0; step < (slower ? 90'000 : 10'000); ++step) DoNotOptimize(step);
    state.ResumeTiming();
    /* paused */ for (int step = 0; step < (slower ? 24'000 : 20'000); ++step) DoNotOptimize(step);
  }
}

// clang-format on

BENCHMARK(loop);
BENCHMARK(allocation);
BENCHMARK(inlining);
BENCHMARK(branch);
BENCHMARK(stride);
BENCHMARK(lookup);
BENCHMARK(paused);

}  // namespace

BENCHMARK_MAIN();
