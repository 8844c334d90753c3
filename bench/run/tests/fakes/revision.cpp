// The whole of a scratch project's benchmarks, which cannot be a worker. It reports a made-up time,
// so that a test of `bisect` needs no clock, and has a timed loop for Callgrind to find.
#include <cstdio>
#include <cstring>

namespace benchmark {
struct State {
  // NOLINTBEGIN(readability-identifier-naming): Google Benchmark chose the names.
  [[gnu::noinline]] static void StartKeepRunning() { asm volatile(""); }
  [[gnu::noinline]] static void FinishKeepRunning() { asm volatile("nop"); }
  // NOLINTEND(readability-identifier-naming)
};
}  // namespace benchmark

constexpr int steps = 1000;

[[gnu::noinline]] void hot_loop() {
  for (int step = 0; step < steps; ++step) asm volatile("");
}

int main(int argc, char** argv) {
  const char* const out = std::strstr(argv[argc - 1], "--benchmark_out=");
  if (out == nullptr) return std::puts("fake/30x30") < 0 ? 1 : 0;
  benchmark::State::StartKeepRunning();
  hot_loop();
  benchmark::State::FinishKeepRunning();
  std::fprintf(std::fopen(std::strchr(out, '=') + 1, "w"),
               R"({"benchmarks": [{"name": "fake/30x30", "cpu_time": %d}]})", steps);
}
