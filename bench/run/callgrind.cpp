#include "callgrind.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <future>
#include <set>

#include "core/support/installation.hpp"

namespace friends4::bench {
namespace {

namespace fs = std::filesystem;

constexpr double times_slower = 10;  // And more, but a timeout is generous to begin with.
constexpr std::string_view end_of_loop = "--dump-before=benchmark::State::FinishKeepRunning()";

// Valgrind's own limits would otherwise pass for a crash of the benchmark.
void require_valgrind_coped(const Side& side, const std::string& log) {
  const auto says = [&](const char* words) { return log.find(words) != std::string::npos; };
  if (says("unhandled instruction") || says("Unrecognised instruction")) {
    throw CannotCount(
        side.label +
        " uses instructions that Valgrind lacks, such as AVX-512. For counts, build it "
        "with -march=x86-64-v3 or lower");
  }
  if (says("unhandled dwarf2") || says("debuginfo reader"))
    throw CannotCount("this Valgrind cannot read the DWARF 5 of " + side.label +
                      ". For counts, build it with -gdwarf-4");
}

// The library runs a benchmark several times: to find its iterations, for each repetition, and
// briefly for a MemoryManager. The longest run is one that it reports.
std::vector<Site> longest_run(const std::map<long, std::string>& dumps) {
  CountedLoop longest;
  CountedLoop run;
  for (const auto& [number, dump] : dumps) {
    std::ranges::move(parse_callgrind(dump), std::back_inserter(run.sites));
    if (dump.find(end_of_loop) == std::string::npos) continue;  // Only a pause.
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

Callgrind::Callgrind(const Side& side, std::size_t file, TimeLimits limits, Misses misses)
    : side_(side),
      file_(file),
      limits_{times_slower * limits.timeout, limits.deadline},
      misses_(misses) {
  if (!support::find_program({"valgrind"}))
    throw CannotCount(
        "counts need valgrind, which is not installed; on Debian or Ubuntu: apt-get install "
        "valgrind");
  // Paths of equal length on both sides, since they move the stack and so the simulated misses.
  fs::create_symlink(side.files.at(file).path, scratch_ / "benchmarks");
}

void Callgrind::start_worker() {
  if (worker_ && worker_->is_alive()) return;
  worker_.emplace(
      command({"--zero-before=friends4_region_opens", "--dump-before=friends4_region_closes"}));
}

std::optional<CountedLoop> Callgrind::count(const std::string& name, std::int64_t iterations,
                                            const Traits& traits) {
  const Listed& benchmark = side_.listed.at(name);
  if (traits.takes_agent) start_worker();
  const bool has_worker = traits.takes_agent && worker_->wait_until_ready(limits_.for_next_run());
  limits_.throw_if_out_of_time();
  if (!has_worker) return count_in_new_process(benchmark, iterations);
  // The first run does the lazy set-up, and lets buffers grow to their size.
  constexpr std::int64_t longest_warm_up = 1 << 14;
  std::optional<CountedLoop> loop =
      count_in_worker(benchmark, std::min(iterations, longest_warm_up));
  if (loop && !loop->failure) loop = count_in_worker(benchmark, iterations);
  if (traits.is_exclusive) worker_.reset();
  return loop;
}

std::optional<CountedLoop> Callgrind::count_in_worker(const Listed& benchmark,
                                                      std::int64_t iterations) {
  worker_->ask(benchmark, Length::exactly(iterations), std::nullopt);
  const Sample sample = worker_->answer(limits_.for_next_run());
  limits_.throw_if_out_of_time();
  require_valgrind_coped(side_, sample.log);
  const std::map<long, std::string> dumps = take_dumps("");
  if (!sample.series) return std::nullopt;
  CountedLoop loop{.failure = sample.series->failure};
  if (loop.failure) return loop;
  loop.iterations = sample.loop.iterations;
  loop.has_pauses = std::ssize(dumps) > threads_of(benchmark.name);
  for (const auto& [number, dump] : dumps)
    std::ranges::move(parse_callgrind(dump), std::back_inserter(loop.sites));
  return loop;
}

std::optional<CountedLoop> Callgrind::count_in_new_process(const Listed& benchmark,
                                                           std::int64_t iterations) {
  const std::string& name = benchmark.name;
  // The library calls these round the timed loop and each pause. One thread's calls must not zero
  // another's counts, so there only the first thread is counted.
  const int threads = threads_of(name);
  const support::Command start =
      command({"--zero-before=benchmark::State::StartKeepRunning()", std::string(end_of_loop),
               "--zero-before=benchmark::State::ResumeTiming()",
               "--dump-before=benchmark::State::PauseTiming()",
               threads > 1 ? "--separate-threads=yes" : "--separate-threads=no"});
  const auto run_for = [&](double seconds) {
    take_dumps("none");
    support::Command run = start;
    std::ranges::copy(flags_for(benchmark, {fmt::format("{:.9f}", seconds)}),
                      std::back_inserter(run.arguments));
    Sample sample = sample_from_exit(benchmark, support::run(run, limits_.for_next_run()));
    limits_.throw_if_out_of_time();
    require_valgrind_coped(side_, sample.log);
    return sample.series;
  };
  std::optional<Series> series = run_for(1e-9);
  // The first iteration may hold lazy set-up, so the run that counts must be longer than that.
  const auto can_run_longer = [&] {
    return series && !series->times.empty() && !has_fixed_iterations(name);
  };
  if (can_run_longer()) series = run_for(std::max(4 * series->times.front() / 1e9, 0.02));
  if (can_run_longer() && series->iterations < static_cast<double>(iterations))
    series = run_for(static_cast<double>(iterations) * series->times.front() / 1e9);
  if (!series) return std::nullopt;
  if (series->failure) return CountedLoop{.failure = series->failure};
  if (series->times.empty())
    throw CannotCount(
        name +
        " reports only aggregates, which hide its iterations. For counts, compare revisions");
  CountedLoop loop{longest_run(take_dumps(threads > 1 ? "-01" : "")), series->iterations / threads};
  if (loop.sites.empty())
    throw CannotCount("Callgrind cannot see the timed loop of " + side_.label +
                      "; build it with symbols");
  return loop;
}

support::Command Callgrind::command(const std::vector<std::string>& options) const {
  const std::string simulated = misses_ == Misses::simulated ? "yes" : "no";
  std::vector<std::string> valgrind{
      "valgrind", "--tool=callgrind", "--callgrind-out-file=" + (scratch_ / "counts").string(),
      "--branch-sim=" + simulated, "--cache-sim=" + simulated,
      // From version 1.9.3 on, a benchmark starts itself again to turn off address randomisation.
      "--trace-children=yes",
      // Otherwise the set-up's calls into shared libraries survive the zeroing.
      "--skip-plt=no",
      // The debugger's pipes would stay in /tmp after each worker that is killed.
      "--vgdb=no",
      // Fixed caches give the same counts on any machine.
      "--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64", "--dump-instr=yes",
      "--compress-pos=no", "--compress-strings=no"};
  valgrind.insert(valgrind.end(), options.begin(), options.end());
  support::Command start = side_.command(file_);
  if (!side_.is_revision()) start.arguments.front() = scratch_ / "benchmarks";
  start.arguments.insert(start.arguments.begin(), valgrind.begin(), valgrind.end());
  start.environment["LD_BIND_NOW"] = "1";
  // Past its small cache, malloc's path depends on what the set-up freed, such as the load's text.
  start.environment["GLIBC_TUNABLES"] = "glibc.malloc.tcache_count=1000";
  return start;
}

// They are called counts.1, counts.2 and so on, with "-01" after that if each thread has its own.
std::map<long, std::string> Callgrind::take_dumps(std::string_view ending) {
  std::map<long, std::string> by_number;
  for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(scratch_.path()), {})) {
    if (file.stem() != "counts" || !file.has_extension()) continue;
    const std::string extension = file.extension();
    if (extension.ends_with(ending)) by_number[std::atol(&extension[1])] = support::read_file(file);
    fs::remove(file);
  }
  return by_number;
}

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

// All at once where they can be, since counts do not depend on the load.
CountedLoops Callgrinds::count_each(const Contenders& group, std::int64_t iterations) {
  use_layout({runner_.sides().begin(), runner_.sides().end()}, std::nullopt);
  std::set<const Callgrind*> busy;
  std::vector<std::future<std::optional<CountedLoop>>> started;
  for (const Contender* each : group) {
    const Side& side = *runner_.sides()[each->side];
    const std::size_t file = side.listed.at(each->benchmark).file;
    const Traits& traits = runner_.traits(*each);
    Callgrind& callgrind =
        by_file_.try_emplace({&side, file}, side, file, runner_.limits(), misses_).first->second;
    const bool is_free = busy.insert(&callgrind).second && !traits.is_exclusive;
    if (traits.keeps_workers() && is_free) callgrind.start_worker();
    started.push_back(std::async(is_free ? std::launch::async : std::launch::deferred,
                                 &Callgrind::count, &callgrind, each->benchmark, iterations,
                                 traits));
  }
  CountedLoops loops;
  loops.reserve(started.size());
  for (auto& loop : started) loops.push_back(loop.get());
  return loops;
}

}  // namespace friends4::bench
