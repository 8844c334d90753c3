// friends4-benchmarks: a plain Google Benchmark executable, with REPRESENTATION/WORKLOAD/MxN.
#include <cstdlib>
#include <iostream>

#include "machine.hpp"
#include "timed_loop.hpp"

namespace friends4::bench {
namespace {

constexpr std::uint64_t seed = 1;

bool any_wrong_answer = false;

std::optional<std::size_t> number_from_environment(const char* name) {
  const char* const text = std::getenv(name);
  return text != nullptr ? std::optional(std::strtoul(text, nullptr, 10)) : std::nullopt;
}

// `bench explain` needs fixed work, which Google Benchmark has a flag for only from 1.8 on.
const std::optional<std::size_t> fixed_iterations = number_from_environment("FRIENDS4_ITERATIONS");

/// Only the latest pool is kept: the library calls a benchmark several times in a row.
struct Pool {
  std::string name;
  std::vector<Board> boards;
  std::vector<int> answers;  // Of the boards that have been timed so far.
};

Pool& pool_of(const Workload& workload, Size size) {
  static Pool pool;
  const std::string name = workload.name() + to_text(size);
  const std::size_t cells =
      fixed_iterations ? std::min(*fixed_iterations * size.area(), pool_cells) : pool_cells;
  if (pool.name != name) pool = {name, make_pool(workload, size, seed, cells), {}};
  return pool;
}

void time_representation(benchmark::State& state, Kernel kernel, const Workload& workload,
                         Size size) {
  Pool& pool = pool_of(workload, size);
  const Board* const boards = pool.boards.data();
  const std::int64_t removed = time_boards(state, 0, pool.boards.size(), [=](std::size_t index) {
    return kernel(boards[index], all_rounds, nullptr).removed;
  });
  state.counters["boards"] =
      benchmark::Counter(static_cast<double>(state.iterations()), benchmark::Counter::kIsRate);

  while (std::ssize(pool.answers) <
         std::min<std::int64_t>(state.iterations(), std::ssize(pool.boards))) {
    pool.answers.push_back(solve(boards[pool.answers.size()]).removed);
  }
  if (removed != expected_sum(pool.answers, 0, state.iterations())) {
    state.SkipWithError("its answers differ from those of friends4::solve");
    any_wrong_answer = true;
  }
}

// One iteration is a whole batch, large enough that starting the threads is a small part of it.
void time_batch(benchmark::State& state, unsigned threads) {
  static const std::vector<Board> boards =
      make_pool(Workload("random-2"), {30, 30}, seed, 16 * pool_cells);
  for ([[maybe_unused]] auto iteration : state)
    benchmark::DoNotOptimize(solve_batch(boards, threads));
  const auto solved = static_cast<double>(state.iterations() * std::ssize(boards));
  state.counters["boards"] = benchmark::Counter(solved, benchmark::Counter::kIsRate);
}

// For `bench calibrate`: an iteration is 100 boards, and one more for each percent of slowdown.
void time_planted_slowdown(benchmark::State& state, std::size_t percent) {
  const std::vector<Board>& boards = pool_of(Workload("random-4"), {30, 30}).boards;
  std::size_t next = 0;
  for ([[maybe_unused]] auto iteration : state) {
    for (std::size_t count = 0; count < 100 + percent; ++count) {
      benchmark::DoNotOptimize(solve(boards[next]));
      if (++next == boards.size()) next = 0;
    }
  }
}

void register_batches() {
  for (const unsigned threads : {1, 2}) {
    const std::string name = "batch-on-" + std::to_string(threads) + "/random-2/30x30";
    benchmark::RegisterBenchmark(name.c_str(), time_batch, threads)->UseRealTime();
  }
}

void register_benchmarks() {
  if (const auto extra = number_from_environment("FRIENDS4_EXTRA_WORK")) {
    benchmark::RegisterBenchmark("calibration", time_planted_slowdown, *extra);
    return;
  }
  for (const Size size : {Size{30, 30}, Size{8, 8}, Size{64, 64}, Size{300, 300}}) {
    for (const Workload& workload : default_workloads()) {
      for (const Representation& representation : representations()) {
        if (!representation.fits(size)) continue;
        const std::string name = representation.name + "/" + workload.name() + "/" + to_text(size);
        auto* const added = benchmark::RegisterBenchmark(name.c_str(), time_representation,
                                                         representation.kernel, workload, size);
        if (fixed_iterations > 0U) added->Iterations(static_cast<std::int64_t>(*fixed_iterations));
      }
    }
  }
  register_batches();
}

/// Debian's library warns that it "was built as DEBUG", which says nothing of the code timed.
class WithoutDebugWarning : public std::streambuf {
  int_type overflow(int_type character) override {
    line_ += traits_type::to_char_type(character);
    if (character != '\n') return character;
    if (line_.find("Library was built as DEBUG") == std::string::npos) std::cerr << line_;
    line_.clear();
    return character;
  }

  std::string line_;
};

/// Version 1.7 rejects "0.01s", and later ones complain about "0.01". Users may write either.
std::string with_accepted_min_time(std::string argument) {
  if (!argument.starts_with("--benchmark_min_time=") || argument.ends_with('x')) return argument;
  if (argument.ends_with('s')) argument.pop_back();
  return argument + FRIENDS4_MIN_TIME_UNIT;
}

int run(std::vector<std::string> arguments) {
  std::vector<char*> argv;
  for (std::string& argument : arguments) {
    argument = with_accepted_min_time(argument);
    argv.push_back(argument.data());
  }
  int argc = static_cast<int>(argv.size());
  argv.push_back(nullptr);
  benchmark::Initialize(&argc, argv.data());
  if (benchmark::ReportUnrecognizedArguments(argc, argv.data())) return 2;
  for (const auto& [name, value] : describe_machine()) benchmark::AddCustomContext(name, value);
  benchmark::AddCustomContext("seed", std::to_string(seed));
  register_benchmarks();

  WithoutDebugWarning filter;
  std::ostream errors(&filter);
  benchmark::BenchmarkReporter* const display = benchmark::CreateDefaultDisplayReporter();
  display->SetErrorStream(&errors);
  benchmark::RunSpecifiedBenchmarks(display);
  benchmark::Shutdown();
  return any_wrong_answer ? 1 : 0;
}

}  // namespace
}  // namespace friends4::bench

int main(int argc, char** argv) { return friends4::bench::run({argv, argv + argc}); }
