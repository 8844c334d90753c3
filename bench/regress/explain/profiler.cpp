// Runs benchmarks under Callgrind on fixed work.
#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "bench/regress/sample/side.hpp"
#include "core/support/installation.hpp"
#include "core/support/terminal.hpp"
#include "explain.hpp"

namespace friends4::bench {
namespace {

namespace fs = std::filesystem;

/// The timed part of one run: each instruction once, with all its counts.
struct Run {
  std::map<std::tuple<std::string, std::uint64_t, std::string>, Site> sites = {};
  Series series;

  void add(const Site& site, double weight) {
    const auto entry = sites.try_emplace({site.object, site.address, site.callee}, site);
    Site& sum = entry.first->second;
    if (entry.second) weight -= 1;
    sum.counts.add(site.counts, weight);
    sum.calls += weight * site.calls;
    sum.callee_instructions += weight * site.callee_instructions;
  }
};

// Callgrind dumps at each pause, and when each thread finishes. The library runs a benchmark
// several times to find how many iterations it needs, and only the last time counts.
void read_last_loop(const support::ScratchFolder& scratch, const std::string& name, Run& run) {
  const std::size_t threads_at = name.rfind("/threads:");
  const int threads = threads_at == std::string::npos ? 1 : std::atoi(&name[threads_at + 9]);
  int dump = 0;
  while (fs::exists(scratch / fmt::format("counts.{}", dump + 1))) ++dump;
  for (int finishes = 0; dump > 0; --dump) {
    const std::string counts = support::read_file(scratch / fmt::format("counts.{}", dump));
    if (counts.find("--dump-before=benchmark::State::Finish") != std::string::npos) ++finishes;
    if (finishes > threads) break;
    for (const Site& site : finishes > 0 ? parse_callgrind(counts) : std::vector<Site>())
      run.add(site, 1);
  }
}

std::optional<Run> run_once(const Side& side, const Executable& executable, const std::string& name,
                            double seconds, support::Seconds timeout) {
  const std::size_t fixed_boards = 64;
  // Paths of equal length on both sides, since they move the stack and so the simulated misses.
  const support::ScratchFolder scratch;
  fs::create_symlink(side.file, scratch / "benchmarks");
  support::Command command{
      {"valgrind", "--tool=callgrind", "--callgrind-out-file=" + (scratch / "counts").string(),
       "--branch-sim=yes", "--cache-sim=yes",
       // From version 1.9.3 on, a benchmark starts itself again to turn off address randomisation.
       "--trace-children=yes",
       // Otherwise the set-up's calls into shared libraries survive the zeroing below.
       "--skip-plt=no",
       // Fixed caches give the same counts on any machine.
       "--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64", "--dump-instr=yes",
       "--compress-pos=no", "--compress-strings=no",
       // The library calls these round the timed loop and each pause, which leaves all set-up out.
       "--zero-before=benchmark::State::StartKeepRunning()",
       "--dump-before=benchmark::State::FinishKeepRunning()",
       "--zero-before=benchmark::State::ResumeTiming()",
       "--dump-before=benchmark::State::PauseTiming()", scratch / "benchmarks"},
      {{"FRIENDS4_ITERATIONS", std::to_string(fixed_boards)}, {"LD_BIND_NOW", "1"}}};
  // Past its small cache, malloc's path depends on what the set-up freed, such as the load's text.
  command.environment["GLIBC_TUNABLES"] = "glibc.malloc.tcache_count=1000";
  command.environment.insert(side.environment.begin(), side.environment.end());
  const std::string pattern =
      fmt::format("{}(/iterations:{})?", literal_pattern(unnumbered(name)), fixed_boards);
  for (const std::string& argument :
       executable.arguments(pattern, fmt::format("{:.9f}", seconds), scratch / "result"))
    command.arguments.push_back(argument);
  const support::Exit exit = support::run(command, timeout);
  if (!exit.succeeded()) {
    throw std::runtime_error(fmt::format("{} of {} {} under Callgrind:\n{}", name, side.label,
                                         exit.describe(), exit.err));
  }
  if (!fs::exists(scratch / "result") || fs::is_empty(scratch / "result")) return std::nullopt;
  const Results results = parse_results(support::read_file(scratch / "result"));
  if (results.series.empty()) return std::nullopt;
  const Series* const named = results.find(name);
  Run run{.series = named != nullptr ? *named : results.series.back()};
  if (run.series.failure)
    throw std::runtime_error(
        fmt::format("{} of {} failed: {}", name, side.label, *run.series.failure));
  read_last_loop(scratch, name, run);
  if (run.sites.empty())
    throw std::runtime_error(fmt::format(
        "Callgrind cannot see the timed loop of {}; build it with symbols", side.label));
  return run;
}

// The steady state: what a longer run does more than a shorter one. Work that is done only once,
// even within the loop, is in both or in neither. Where the iterations are fixed, one run must do.
std::optional<Profile> profile(const Side& side, const Executable& executable,
                               const std::string& name, support::Seconds timeout) {
  std::optional<Run> run = run_once(side, executable, name, 1e-9, timeout);
  if (!run) return std::nullopt;
  double iterations = run->series.iterations;
  if (iterations == 1 && run->series.name.find("/iterations:") == std::string::npos) {
    const double seconds = std::max(2e-9 * time_of(run->series), 0.01);
    const Run shorter = run_once(side, executable, name, seconds, timeout).value();
    run = run_once(side, executable, name, 4 * seconds, timeout).value();
    iterations = run->series.iterations;
    if (iterations > shorter.series.iterations) {
      iterations -= shorter.series.iterations;
      for (const auto& entry : shorter.sites) run->add(entry.second, -1);
    }
  }
  std::vector<Site> sites;
  for (const auto& entry : run->sites) {
    if (entry.second.counts.instructions > 0 || entry.second.callee_instructions > 0)
      sites.push_back(entry.second);
  }
  return attribute(sites, side, iterations);
}

}  // namespace

void require_profiler() {
  support::require_program({"valgrind"}, "valgrind");
  for (const char* tool : {"addr2line", "objdump"}) support::require_program({tool}, "binutils");
}

Explanation explain(const Side& old_side, const Side& new_side,
                    const std::vector<std::string>& names, double timeout) {
  const support::Seconds limit(10 * timeout);  // Callgrind is that much slower, and more.
  const Executable old_executable(old_side, support::tool_timeout);
  const Executable new_executable(new_side, support::tool_timeout);
  std::vector<ProfilePair> pairs;
  support::Progress progress;
  for (const std::string& name : names) {
    progress.show(static_cast<double>(pairs.size()) / static_cast<double>(names.size()), name);
    // Counts do not depend on the load, so the sides may run at once.
    auto other = std::async(std::launch::async,
                            [&] { return profile(old_side, old_executable, name, limit); });
    const std::optional<Profile> after = profile(new_side, new_executable, name, limit);
    const std::optional<Profile> before = other.get();
    if (before && after) pairs.push_back({name, *before, *after});
  }
  if (pairs.empty())
    throw std::runtime_error(
        "the sides have no benchmark in common, so there is nothing to explain");
  Explanation explanation = find_growth(pairs);
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    BenchmarkCounts& benchmark = explanation.benchmarks[index];
    if (benchmark.grew())
      benchmark.instructions = changed_instructions(pairs[index], benchmark.functions.front().key);
  }
  return explanation;
}

}  // namespace friends4::bench
