// Benchmarks that a plain run judges rightly, and short samples of two living programs do not. Two
// programs link this, with a `factor` of 1 and of 2. Every time that is judged is made up.
#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <list>
#include <thread>

extern const int factor;

namespace {

using benchmark::State;

void state_time(State& state, double milliseconds) {
  for (int step = 0; step < 250; ++step) asm volatile("");
  state.SetIterationTime(milliseconds / 1000);
}

void doubled(State& state) {
  for ([[maybe_unused]] auto iteration : state) state_time(state, factor);
}
void steady(State& state) {
  for ([[maybe_unused]] auto iteration : state) state_time(state, 1);
}
BENCHMARK(steady)->Name("name/twin")->UseManualTime();
BENCHMARK(steady)->Name("name/twin")->UseManualTime();
BENCHMARK(doubled)->Name("name/two\nlines")->UseManualTime()->Arg(1);
BENCHMARK(doubled)->Name("name/latin\xE9")->UseManualTime();

void counts_work(State& state) {
  steady(state);
  state.counters["work"] = factor;
}
BENCHMARK(counts_work)->Name("numbered #2");

// A full run has 700,000 iterations, and a short sample a few thousand.
constexpr long late = 100'000;

void flush(State& state) {
  long calls = 0;
  for ([[maybe_unused]] auto iteration : state) {
    const bool flushes = ++calls % late == 0 && (state.range(0) == 0 || factor == 2);
    state_time(state, flushes ? 50 : 0.0005);
  }
}
BENCHMARK(flush)->Name("flush/both")->Arg(0)->UseManualTime();
BENCHMARK(flush)->Name("flush/new")->Arg(1)->UseManualTime();

[[gnu::noinline]] void remember(std::list<long>& entries) { entries.push_back(0); }

void grows(State& state) {
  std::list<long> entries;
  long calls = 0;
  for ([[maybe_unused]] auto iteration : state) {
    if (++calls > late && factor == 2) remember(entries);
    state.SetIterationTime(entries.empty() ? 1e-6 : 2e-6);
    for (int step = 0; calls < late / 4 && step < 100; ++step) asm volatile("");
  }
}
BENCHMARK(grows)->UseManualTime();

void reads_input(State& state) {
  double milliseconds = 0;
  std::ifstream("input") >> milliseconds;
  for ([[maybe_unused]] auto iteration : state) state_time(state, milliseconds);
}
BENCHMARK(reads_input)->UseManualTime();

void locks_lazily(State& state) {
  static const bool locked = flock(open("lock", O_CREAT | O_RDWR, 0600), LOCK_EX | LOCK_NB) == 0;
  if (!locked) state.SkipWithError("the database is in use");
  doubled(state);
}
BENCHMARK(locks_lazily)->UseManualTime();

// As with a ThreadRunner that spawns every thread.
void off_main_thread(State& state) {
  std::thread([&] { doubled(state); }).join();
}
BENCHMARK(off_main_thread)->UseManualTime();

// NEW crashes in its eighth process, and in no other.
void crashes_once(State& state) {
  static const int process = [] {
    int number = 1;
    while (factor == 2 && mkdir(std::to_string(number).c_str(), 0700) != 0) ++number;
    return number;
  }();
  if (process == 8) std::abort();
  steady(state);
}
BENCHMARK(crashes_once)->UseManualTime();

// Its counter is how many cores it may run on.
void cores(State& state) {
  steady(state);
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  state.counters["cores"] =
      benchmark::Counter(CPU_COUNT(&allowed), benchmark::Counter::kAvgThreads);
}
BENCHMARK(cores)->Threads(1)->Threads(2);

// Only their traits are tested.
void sleeps(State& state) {
  for ([[maybe_unused]] auto iteration : state) usleep(200);
}
void forks(State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    if (fork() == 0) _exit(0);
    wait(nullptr);
  }
}
BENCHMARK(sleeps)->Iterations(50);
BENCHMARK(forks)->Iterations(50);

}  // namespace

// The argument says what `main` does first.
int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  const std::string habit = argc > 1 ? argv[1] : "";
  if (habit == "write") std::ofstream("input") << factor;
  if (habit == "flock") flock(open("main.lock", O_CREAT | O_RDWR, 0600), LOCK_EX);
  if (habit == "create" && open("main.lock", O_CREAT | O_EXCL, 0600) < 0) return 1;
  benchmark::RunSpecifiedBenchmarks();
  if (habit == "create") unlink("main.lock");
}
