#include "callgrind.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <future>
#include <set>

#include "core/support/installation.hpp"
#include "layouts.hpp"

namespace friends4::bench {
namespace {

using Dumps = std::map<long, std::string>;

constexpr double times_slower = 10;  // Callgrind is slower still, but timeouts are generous.
constexpr std::string_view end_of_loop = "--dump-before=benchmark::State::FinishKeepRunning()";

// The library runs a benchmark several times: to find its iterations, for each repetition, and
// briefly for a MemoryManager. The longest run is one that it reports.
std::vector<Site> longest_run(const Dumps& dumps) {
  CountedLoop longest;
  CountedLoop run;
  for (const auto& [number, dump] : dumps) {
    std::ranges::move(parse_callgrind(dump), std::back_inserter(run.sites));
    if (dump.find(end_of_loop) == std::string::npos) continue;  // This dump ends at a pause.
    if (run.instructions() > longest.instructions()) longest = std::move(run);
    run = {};
  }
  return longest.sites;
}

}  // namespace

double CountedLoop::instructions() const {
  double all = 0;
  for (const Site& site : sites) all += site.counts.instructions;
  return all / iterations;
}

/// One executable of one side under Callgrind.
class Callgrinds::Callgrind {
 public:
  Callgrind(const Side& side, std::size_t file, TimeLimits native, Misses misses)
      : side_(side),
        limits_{times_slower * native.timeout, native.deadline},
        start_(side.command(file)) {
    if (!support::find_program({"valgrind"}))
      throw CannotCount(
          "counts need valgrind, which is not installed; on Debian or Ubuntu: apt-get install "
          "valgrind");
    // Both sides get paths of equal length, since those move the stack and so the simulated misses.
    if (!side.is_revision()) {
      start_.arguments[0] = scratch_ / "benchmarks";
      fs::create_symlink(side.files[file].path, start_.arguments[0]);
    }
    const std::string simulated = misses == Misses::simulated ? "yes" : "no";
    start_.arguments.insert(
        start_.arguments.begin(),
        {"valgrind", "--tool=callgrind", "--callgrind-out-file=" + (scratch_ / "counts").string(),
         "--branch-sim=" + simulated, "--cache-sim=" + simulated,
         // From version 1.9.3 on, a benchmark restarts itself to turn off address randomisation.
         "--trace-children=yes",
         // Otherwise the set-up's calls into shared libraries survive the zeroing.
         "--skip-plt=no",
         // The debugger's pipes would stay in /tmp after each worker that is killed.
         "--vgdb=no",
         // Fixed caches give the same counts on any machine.
         "--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64", "--dump-instr=yes",
         "--compress-pos=no", "--compress-strings=no"});
    start_.environment["LD_BIND_NOW"] = "1";
    // Past its small cache, malloc's path depends on what the set-up happened to free.
    start_.environment["GLIBC_TUNABLES"] = "glibc.malloc.tcache_count=1000";
  }

  /// Call this before `count` on a short-lived thread, since a child ends with its parent thread.
  void start_worker() {
    if (worker_ && worker_->is_alive()) return;
    worker_.emplace(
        command({"--zero-before=friends4_region_opens", "--dump-before=friends4_region_closes"}));
  }

  std::optional<CountedLoop> count(const Listed& benchmark, std::int64_t iterations,
                                   const Traits& traits) {
    if (traits.takes_agent) start_worker();
    const bool has_worker = traits.takes_agent && worker_->wait_until_ready(limits_.for_next_run());
    limits_.throw_if_out_of_time();
    if (!has_worker) return count_in_new_process(benchmark, static_cast<double>(iterations));
    // The first run does the lazy set-up, and lets buffers grow to their size.
    constexpr std::int64_t longest_warm_up = 1 << 14;
    auto loop = count_in_worker(benchmark, std::min(iterations, longest_warm_up));
    if (loop && !loop->failure) loop = count_in_worker(benchmark, iterations);
    if (traits.is_exclusive) worker_.reset();
    return loop;
  }

 private:
  std::optional<CountedLoop> count_in_worker(const Listed& benchmark, std::int64_t iterations) {
    worker_->ask(benchmark, Length::exactly(iterations), std::nullopt);
    const Sample sample = worker_->answer(limits_);
    const Dumps dumps = take_dumps("");
    throw_unless_valgrind_coped(sample);
    if (!sample.series) return std::nullopt;
    if (!sample.ran()) return CountedLoop{.failure = sample.series->failure};
    CountedLoop loop{.iterations = sample.loop.iterations,
                     .has_pauses = std::ssize(dumps) > threads_of(benchmark.name)};
    for (const auto& [number, dump] : dumps)
      std::ranges::move(parse_callgrind(dump), std::back_inserter(loop.sites));
    return loop;
  }

  // Without the agent only the time can be set, so the iterations are only roughly kept.
  std::optional<CountedLoop> count_in_new_process(const Listed& benchmark, double iterations) {
    // The library calls these round the timed loop and each pause. One thread's calls must not zero
    // another's counts, so with threads only the first is counted.
    const int threads = threads_of(benchmark.name);
    const support::Command start =
        command({"--zero-before=benchmark::State::StartKeepRunning()", std::string(end_of_loop),
                 "--zero-before=benchmark::State::ResumeTiming()",
                 "--dump-before=benchmark::State::PauseTiming()",
                 threads > 1 ? "--separate-threads=yes" : "--separate-threads=no"});
    Dumps dumps;
    const auto run_for = [&](double seconds) {
      const Length length{fmt::format("{:.9f}", seconds)};
      const Sample sample = sample_in_new_process(start, benchmark, length, limits_);
      dumps = take_dumps(threads > 1 ? "-01" : "");
      throw_unless_valgrind_coped(sample);
      return sample.series;
    };
    std::optional<Series> series = run_for(1e-9);
    // The first iteration may hold lazy set-up, so the run that counts must be longer than that.
    const auto can_run_longer = [&] {
      return series && !series->times.empty() && !has_fixed_iterations(benchmark.name);
    };
    if (can_run_longer()) series = run_for(std::max(4 * series->times.front() / 1e9, 0.02));
    if (can_run_longer() && series->iterations < iterations)
      series = run_for(iterations * series->times.front() / 1e9);
    if (!series) return std::nullopt;
    if (series->failure) return CountedLoop{.failure = series->failure};
    if (series->times.empty())
      throw CannotCount(benchmark.name + " reports only aggregates, which hide its iterations. " +
                        "For counts, compare revisions");
    CountedLoop loop{longest_run(dumps), series->iterations / threads};
    if (loop.sites.empty())
      throw CannotCount("Callgrind cannot see the timed loop of " + side_.label +
                        "; build it with symbols");
    return loop;
  }

  [[nodiscard]] support::Command command(const std::vector<std::string>& options) const {
    support::Command start = start_;
    start.arguments.insert(start.arguments.begin() + 2, options.begin(), options.end());
    return start;
  }

  // Valgrind's own limits would otherwise pass for a failure of the benchmark.
  void throw_unless_valgrind_coped(const Sample& run) const {
    const auto says = [&](const char* words) { return run.log.find(words) != std::string::npos; };
    if (says("unhandled instruction") || says("Unrecognised instruction"))
      throw CannotCount(side_.label +
                        " uses instructions that Valgrind lacks, such as AVX-512. "
                        "For counts, build it with -march=x86-64-v3 or lower");
    if (says("unhandled dwarf2") || says("debuginfo reader"))
      throw CannotCount("this Valgrind cannot read the DWARF 5 of " + side_.label +
                        ". For counts, build it with -gdwarf-4");
  }

  // Deletes the files counts.1, counts.2 and so on, and returns the text of those with this ending.
  // With --separate-threads, the first thread's files end in "-01".
  Dumps take_dumps(std::string_view ending) {
    Dumps dumps;
    for (const fs::path& file :
         std::vector<fs::path>(fs::directory_iterator(scratch_.path()), {})) {
      if (file.stem() != "counts" || !file.has_extension()) continue;
      const std::string extension = file.extension();
      if (extension.ends_with(ending)) dumps[std::atol(&extension[1])] = support::read_file(file);
      fs::remove(file);
    }
    return dumps;
  }

  const Side& side_;
  TimeLimits limits_;
  support::Command start_;
  support::ScratchFolder scratch_;
  std::optional<Worker> worker_;
};

std::int64_t iterations_within(double budget, double instructions_in_each) {
  const double most = std::max(budget / std::max(instructions_in_each, 1.0), 1.0);
  return std::bit_floor(static_cast<unsigned>(most));
}

CountedLoops Callgrinds::count(const Contenders& group, double budget,
                               std::optional<std::int64_t> iterations) {
  constexpr std::int64_t most_with_pauses = 64;  // Each pause writes a file.
  CountedLoops loops = count_each(group, 1);
  double most_instructions = 0;
  bool any_pauses = false;
  for (const std::optional<CountedLoop>& loop : loops) {
    if (!loop || loop->failure) return loops;
    most_instructions = std::max(most_instructions, loop->instructions());
    any_pauses |= loop->has_pauses;
  }
  std::int64_t wanted = iterations.value_or(iterations_within(budget, most_instructions));
  if (any_pauses) wanted = std::min(wanted, most_with_pauses);
  const bool is_enough = static_cast<double>(wanted) <= loops.front()->iterations ||
                         has_fixed_iterations(group.front()->benchmark);
  return is_enough ? loops : count_each(group, wanted);
}

// The contenders run at once where they can, since counts do not depend on the load.
CountedLoops Callgrinds::count_each(const Contenders& group, std::int64_t iterations) {
  use_layout({runner_.sides().begin(), runner_.sides().end()}, std::nullopt);
  std::set<const Callgrind*> busy;
  const auto started = mapped(group, [&](const Contender* each) {
    const Side& side = *runner_.sides()[each->side];
    const Listed& benchmark = side.listed.at(each->benchmark);
    const Traits& traits = runner_.traits(*each);
    std::shared_ptr<Callgrind>& own = by_file_[{&side, benchmark.file}];
    if (!own) own = std::make_shared<Callgrind>(side, benchmark.file, runner_.limits(), misses_);
    const bool is_free = busy.insert(own.get()).second && !traits.is_exclusive;
    if (traits.keeps_workers() && is_free) own->start_worker();
    const auto launch = is_free ? std::launch::async : std::launch::deferred;
    return std::async(launch, &Callgrind::count, own.get(), benchmark, iterations, traits).share();
  });
  return mapped(started, [](const auto& loop) { return loop.get(); });
}

}  // namespace friends4::bench
