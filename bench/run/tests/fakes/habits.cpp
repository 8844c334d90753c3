// Google Benchmark as people use it. Two programs link this, with a `factor` of 1 and of 2. Where a
// verdict is tested the time is made up, or is spent by the CPU's own clock, so load cannot move
// it.
#include <benchmark/benchmark.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdarg>
#include <cstring>
#include <thread>

#include "habits.hpp"

extern const int factor;

// So that a test can play another kernel.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" long syscall(long number, ...) noexcept {
  if (number == SYS_perf_event_open && std::getenv("FORBID_SAMPLING") != nullptr) {
    errno = EACCES;
    return -1;
  }
  // A hardware counter that opens, and reads 0 for ever.
  if (number == SYS_perf_event_open && std::getenv("IDLE_COUNTER") != nullptr)
    return open("/dev/zero", O_RDONLY);
  std::va_list list;
  va_start(list, number);
  std::array<long, 6> words{};
  for (long& word : words) word = va_arg(list, long);
  va_end(list);
  const auto real = reinterpret_cast<long (*)(long, ...)>(dlsym(RTLD_NEXT, "syscall"));
  return real(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

namespace {

using benchmark::State;

[[gnu::always_inline]] inline void spend_microseconds(long microseconds) {
  const auto now = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * 1'000'000 + time.tv_nsec / 1000;
  };
  for (const long end = now() + microseconds; now() < end;) count_to(500);
}

void stated(State& state) {
  for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(1e-3 * factor);
}
BENCHMARK(stated)->Name("stated/fixed")->UseManualTime()->Iterations(7);
BENCHMARK(stated)->Name("stated/long")->UseManualTime()->MinTime(1000);
BENCHMARK(stated)->Name("stated/repeated")->UseManualTime()->Repetitions(3);
BENCHMARK(stated)->Name("stated/summed")->UseManualTime()->Repetitions(3)->ReportAggregatesOnly();
BENCHMARK(stated)->Name("stated/threaded")->UseManualTime()->Threads(2);

void growing(State& state) {
  static double passes = 0;
  for ([[maybe_unused]] auto iteration : state) {
    count_to(1000 * factor);
    state.SetIterationTime(1e-6 * ++passes * factor);
  }
}
BENCHMARK(growing)->UseManualTime();

class Prepared : public benchmark::Fixture {
 public:
  void SetUp(State& /*state*/) override { seconds = 1e-3 * factor; }
  void SetUp(const State& /*state*/) override {}
  double seconds = 0;
};
BENCHMARK_DEFINE_F(Prepared, fixture)(State& state) {
  for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(seconds);
}
BENCHMARK_REGISTER_F(Prepared, fixture)->Name("stated/fixture")->UseManualTime();

void slow_set_up(State& state) {
  usleep(200'000);
  for ([[maybe_unused]] auto iteration : state) usleep(1000);
}
BENCHMARK(slow_set_up);

void helper_thread(State& state) {
  for ([[maybe_unused]] auto iteration : state)
    std::thread([] { spend_microseconds(2000); }).join();
}
BENCHMARK(helper_thread);

void no_data(State& state) { state.SkipWithError("cannot open data.txt"); }
BENCHMARK(no_data);

void dies(State& /*state*/) {
  std::fputs("the corpus is missing\n", stderr);
  std::abort();
}
BENCHMARK(dies);

void mended(State& state) {
  if (factor == 1) std::abort();
  for ([[maybe_unused]] auto iteration : state) count_to(1000);
}
BENCHMARK(mended);

void counters(State& state) {
  for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(1e-3);
  state.counters["equal"] = static_cast<double>(state.iterations());
  state.counters["doubled"] = factor;
}
BENCHMARK(counters)->UseManualTime();

template <int each>
void operations(State& state) {
  static int runs = 0;
  const double seconds = 1e-6 * (1 + ++runs % 3 / 100.0);
  for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(seconds);
  const auto total = static_cast<double>(state.iterations() * each * factor);
  state.counters["total"] = total;
  state.counters["speed"] = benchmark::Counter(total, benchmark::Counter::kIsRate);
}
BENCHMARK(operations<0>)->Name("operations/none")->UseManualTime();
BENCHMARK(operations<1>)->Name("operations/one")->UseManualTime();
BENCHMARK(operations<3>)->Name("operations/three")->UseManualTime();

void allocates(State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    for (int count = 0; count < 99 + factor; ++count) {
      std::vector<char> block(count == 0 ? 100'000 * factor : 10);
      benchmark::DoNotOptimize(block);
    }
  }
}
BENCHMARK(allocates);

void counted(State& state) {
  for ([[maybe_unused]] auto iteration : state)
    count_to(static_cast<int>(10'000 + state.range(0) * (factor - 1)));
}
BENCHMARK(counted)->Name("counted/plain")->Arg(50);
BENCHMARK(counted)->Name("counted/threaded")->Arg(1000)->Threads(2);
BENCHMARK(counted)->Name("counted/summed")->Arg(1000)->Repetitions(3)->ReportAggregatesOnly();

[[gnu::noinline]] void steady_step() { spend_microseconds(300); }
template <class Unused>
[[gnu::noinline]] void slowed_step() {
  spend_microseconds(100 * factor * factor);
}

void sampled(State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    steady_step();
    slowed_step<int>();
  }
}
BENCHMARK(sampled)->Name("sampled<a&b>");

#ifdef __x86_64__
void wide_vectors(State& state) {
  const char* const preloaded = std::getenv("LD_PRELOAD");
  const bool under_valgrind =
      preloaded != nullptr && std::strstr(preloaded, "vgpreload") != nullptr;
  for ([[maybe_unused]] auto iteration : state) {
    if (under_valgrind) asm volatile(".byte 0x62, 0xF1, 0x7D, 0x48, 0xEF, 0xC0");  // vpxord on zmm0
    count_to(1000);
  }
}
BENCHMARK(wide_vectors);
#endif

struct IdleMemoryManager : benchmark::MemoryManager {
  void Start() override {}
  void Stop(Result& /*result*/) override {}
  // NOLINTNEXTLINE(modernize-use-override): only early versions have it.
  virtual void Stop(Result* /*result*/) {}
};

}  // namespace

// It sets its own flags, has a MemoryManager, and calls an overload with a reporter and a filter.
int main(int argc, char** argv) {
  std::string own[]{"--benchmark_out=own.json", "--benchmark_min_time=0.001",
                    "--benchmark_min_warmup_time=0.001"};
  std::vector<char*> arguments(argv, argv + argc);
  for (std::string& flag : own) arguments.push_back(flag.data());
  argc = static_cast<int>(arguments.size());
  benchmark::Initialize(&argc, arguments.data());
  if ((argc > 1 && std::string(arguments[1]) == "full") || std::getenv("FULL") != nullptr)
    benchmark::RegisterBenchmark("only_in_full", stated)->UseManualTime();
  IdleMemoryManager memory_manager;
  benchmark::RegisterMemoryManager(&memory_manager);
  benchmark::ConsoleReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, benchmark::GetBenchmarkFilter());
}
