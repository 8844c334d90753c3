#include "callgrind.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <set>

#include "core/support/installation.hpp"
#include "layouts.hpp"

namespace friends4::bench {
namespace {

using Dumps = std::map<long, std::string>;  // The text of Callgrind's files, by sequence number.

constexpr double timeout_factor = 10;  // Callgrind is over 10x slower, but timeouts are ample.
constexpr std::string_view dump_at_loop_end = "--dump-before=benchmark::State::FinishKeepRunning()";

// Returns the sites of the run with the most instructions. Google Benchmark also makes shorter runs
// that it does not report: to find the number of iterations, and for a MemoryManager.
std::vector<CountedInstruction> sites_of_longest_run(const Dumps& dumps) {
  CountedLoop longest;
  CountedLoop run;
  for (const auto& [number, dump] : dumps) {
    std::ranges::move(parse_callgrind(dump), std::back_inserter(run.sites));
    if (dump.find(dump_at_loop_end) == std::string::npos) continue;  // The run has only paused.
    if (run.instructions() > longest.instructions()) longest = std::move(run);
    run = {};
  }
  return longest.sites;
}

}  // namespace

/// One executable of one side under Callgrind.
class CallgrindPool::Callgrind {
 public:
  Callgrind(const Side& side, std::size_t file, TimeLimits native_limits, Misses misses)
      : side_(side),
        limits_{timeout_factor * native_limits.timeout, native_limits.deadline},
        command_(side.command(file)) {
    if (!support::find_program({"valgrind"}))
      throw CannotCount(
          "counts need valgrind, which is not installed; on Debian or Ubuntu: apt-get install "
          "valgrind");
    // Give all sides paths of one length: the length moves the stack, which changes cache misses.
    if (!side.is_revision()) {
      command_.arguments[0] = scratch_ / "benchmarks";
      fs::create_symlink(side.files[file].path, command_.arguments[0]);
    }
    const std::string simulated = misses == Misses::simulated ? "yes" : "no";
    command_.arguments.insert(
        command_.arguments.begin(),
        {"valgrind", "--tool=callgrind", "--callgrind-out-file=" + (scratch_ / "counts").string(),
         "--branch-sim=" + simulated, "--cache-sim=" + simulated,
         // From version 1.9.3 on, a benchmark restarts itself to turn off address randomisation.
         "--trace-children=yes",
         // Otherwise --zero-before would not clear the set-up's calls into shared libraries.
         "--skip-plt=no",
         // The debugger's pipes would stay in /tmp after each worker that is killed.
         "--vgdb=no",
         // Fixed caches give the same counts on any machine.
         "--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64", "--dump-instr=yes",
         "--compress-pos=no", "--compress-strings=no"});
    command_.environment["LD_BIND_NOW"] = "1";  // Resolve symbols at the start, not in the loop.
    // Enlarge malloc's cache. Once it overflows, malloc's work depends on what the set-up freed.
    command_.environment["GLIBC_TUNABLES"] = "glibc.malloc.tcache_count=1000";
  }

  /// Starts the worker unless it is alive. If `count` will run on a short-lived thread, call this
  /// first from a lasting one: a child process is killed when the thread that started it ends.
  void start_worker() {
    if (worker_ && worker_->is_alive()) return;
    worker_.emplace(command_with(
        {"--zero-before=friends4_region_opens", "--dump-before=friends4_region_closes"}));
  }

  /// Counts the timed loop, in a worker if possible. Returns nullopt if the benchmark is missing.
  std::optional<CountedLoop> count(const Listed& benchmark, std::int64_t iterations,
                                   const Traits& traits) {
    if (traits.can_use_agent) start_worker();
    const bool has_worker =
        traits.can_use_agent && worker_->wait_until_ready(limits_.for_next_run());
    limits_.throw_if_out_of_time();
    if (!has_worker) return count_in_new_process(benchmark, static_cast<double>(iterations));
    // Discard a first run, which does the lazy set-up and lets buffers grow to their size.
    constexpr std::int64_t longest_warm_up = 1 << 14;
    auto loop = count_in_worker(benchmark, std::min(iterations, longest_warm_up));
    if (loop && !loop->failure) loop = count_in_worker(benchmark, iterations);
    if (traits.is_exclusive) worker_.reset();
    return loop;
  }

 private:
  std::optional<CountedLoop> count_in_worker(const Listed& benchmark, std::int64_t iterations) {
    worker_->start_sample(benchmark, Length::exactly(iterations), /*core=*/std::nullopt);
    const Sample sample = worker_->await_sample(limits_);
    const Dumps dumps = read_and_delete_dumps(/*ending=*/"");
    throw_if_valgrind_failed(sample);
    if (!sample.series) return std::nullopt;
    if (!sample.ran()) return CountedLoop{.failure = sample.series->failure};
    // Without pauses, each thread causes at most one dump.
    CountedLoop loop{.iterations = sample.loop.iterations,
                     .has_pauses = std::ssize(dumps) > threads_of(benchmark.name)};
    for (const auto& [number, dump] : dumps)
      std::ranges::move(parse_callgrind(dump), std::back_inserter(loop.sites));
    return loop;
  }

  // Runs for `seconds`. `dumps` gets what Callgrind writes each time the timed loop pauses or ends.
  // Only the first thread is counted, or threads would zero each other's counts.
  std::optional<Series> run_agentless(const Listed& benchmark, double seconds, Dumps& dumps) {
    const bool has_threads = threads_of(benchmark.name) > 1;
    const support::Command command = command_with(
        {"--zero-before=benchmark::State::StartKeepRunning()", std::string(dump_at_loop_end),
         "--zero-before=benchmark::State::ResumeTiming()",
         "--dump-before=benchmark::State::PauseTiming()",
         has_threads ? "--separate-threads=yes" : "--separate-threads=no"});
    const Length length{fmt::format("{:.9f}", seconds)};
    const Sample sample = sample_in_new_process(command, benchmark, length, limits_);
    dumps = read_and_delete_dumps(has_threads ? "-01" : "");
    throw_if_valgrind_failed(sample);
    return sample.series;
  }

  // Without the agent we can set only a run's time. So run up to three times, each for longer, to
  // get near `iterations`. The last run is the one that is counted.
  std::optional<CountedLoop> count_in_new_process(const Listed& benchmark, double iterations) {
    Dumps dumps;
    std::optional<Series> series = run_agentless(benchmark, 1e-9, dumps);  // One iteration.
    const auto can_run_longer = [&] {
      return series && !series->times.empty() && !has_fixed_iterations(benchmark.name);
    };
    const auto seconds_for = [&](double count) { return count * series->times.front() / 1e9; };
    // That iteration may include lazy set-up, so run for four times as long, and at least 20 ms.
    if (can_run_longer()) series = run_agentless(benchmark, std::max(seconds_for(4), 0.02), dumps);
    if (can_run_longer() && series->iterations < iterations)
      series = run_agentless(benchmark, seconds_for(iterations), dumps);
    if (!series) return std::nullopt;
    if (series->failure) return CountedLoop{.failure = series->failure};
    if (series->times.empty())
      throw CannotCount(benchmark.name + " reports only aggregates, which hide its iterations. " +
                        "For counts, compare revisions");
    CountedLoop loop{sites_of_longest_run(dumps), series->iterations / threads_of(benchmark.name)};
    if (loop.sites.empty())
      throw CannotCount("Callgrind cannot see the timed loop of " + side_.label +
                        "; build it with symbols");
    return loop;
  }

  // Inserts more options after the two words "valgrind --tool=callgrind".
  [[nodiscard]] support::Command command_with(const std::vector<std::string>& options) const {
    support::Command command = command_;
    command.arguments.insert(command.arguments.begin() + 2, options.begin(), options.end());
    return command;
  }

  // Reports code that Valgrind cannot handle, which would otherwise look like a failed benchmark.
  void throw_if_valgrind_failed(const Sample& run) const {
    const auto log_has = [&](const char* text) { return run.log.find(text) != std::string::npos; };
    if (log_has("unhandled instruction") || log_has("Unrecognised instruction"))
      throw CannotCount(side_.label +
                        " uses instructions that Valgrind lacks, such as AVX-512. "
                        "For counts, build it with -march=x86-64-v3 or lower");
    if (log_has("unhandled dwarf2") || log_has("debuginfo reader"))
      throw CannotCount("this Valgrind cannot read the DWARF 5 of " + side_.label +
                        ". For counts, build it with -gdwarf-4");
  }

  // Of counts.1, counts.2 and so on, only those with `ending` are read: "-01" is the first thread.
  Dumps read_and_delete_dumps(std::string_view ending) {
    Dumps dumps;
    const std::vector<fs::path> files(fs::directory_iterator(scratch_.path()), {});
    for (const fs::path& file : files) {
      if (file.stem() != "counts" || !file.has_extension()) continue;
      const std::string extension = file.extension();
      if (extension.ends_with(ending)) dumps[std::atol(&extension[1])] = support::read_file(file);
      fs::remove(file);
    }
    return dumps;
  }

  const Side& side_;
  TimeLimits limits_;
  support::Command command_;
  support::ScratchFolder scratch_;
  std::optional<Worker> worker_;
};

CountedLoops CallgrindPool::count(const Contenders& group, double budget,
                                  std::optional<std::int64_t> iterations) {
  constexpr std::int64_t most_iterations_with_pauses = 64;          // Each pause writes a file.
  CountedLoops loops = count_in_parallel(group, /*iterations=*/1);  // To learn the cost of one.
  double most_instructions = 0;
  bool any_pauses = false;
  for (const std::optional<CountedLoop>& loop : loops) {
    if (!loop || loop->failure) return loops;
    most_instructions = std::max(most_instructions, loop->instructions());
    any_pauses |= loop->has_pauses;
  }
  std::int64_t wanted = iterations.value_or(iterations_within(budget, most_instructions));
  if (any_pauses) wanted = std::min(wanted, most_iterations_with_pauses);
  if (static_cast<double>(wanted) <= loops.front()->iterations) return loops;
  return has_fixed_iterations(group.front()->benchmark) ? loops : count_in_parallel(group, wanted);
}

// Counts do not depend on the machine's load, so each contender gets a thread. One that is
// exclusive, or whose executable is already in use, instead runs in the final `future.get()`.
CountedLoops CallgrindPool::count_in_parallel(const Contenders& group, std::int64_t iterations) {
  use_layout({runner_.sides().begin(), runner_.sides().end()}, original_layout);
  std::set<const Callgrind*> in_use;
  const auto futures = mapped(group, [&](const Contender* each) {
    const Side& side = *runner_.sides()[each->side];
    const Listed& benchmark = side.listed.at(each->benchmark);
    const Traits& traits = runner_.traits(*each);
    std::shared_ptr<Callgrind>& callgrind = by_executable_[{&side, benchmark.file}];
    if (!callgrind)
      callgrind = std::make_shared<Callgrind>(side, benchmark.file, runner_.limits(), misses_);
    const bool starts_now = in_use.insert(callgrind.get()).second && !traits.is_exclusive;
    if (traits.keeps_workers() && starts_now) callgrind->start_worker();
    const auto launch = starts_now ? std::launch::async : std::launch::deferred;
    return std::async(launch, &Callgrind::count, callgrind, benchmark, iterations, traits).share();
  });
  return mapped(futures, [](const auto& future) { return future.get(); });
}

}  // namespace friends4::bench
