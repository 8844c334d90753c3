// friends4-calibration: what `calibrate` times unless the user names a program. Sorting has the
// branches, loads and stores of ordinary code, and so meets the same noise.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <random>
#include <vector>

namespace {

void calibration(benchmark::State& state) {
  std::minstd_rand random;
  std::vector<unsigned long> numbers(256);
  for ([[maybe_unused]] auto iteration : state) {
    std::generate(numbers.begin(), numbers.end(), std::ref(random));
    std::sort(numbers.begin(), numbers.end());
    benchmark::DoNotOptimize(numbers.data());
  }
}
BENCHMARK(calibration);

}  // namespace

BENCHMARK_MAIN();
