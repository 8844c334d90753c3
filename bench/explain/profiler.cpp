// Runs benchmarks under Callgrind on fixed work.
#include <friends4/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "bench/compare/side.hpp"
#include "core/support/installation.hpp"
#include "core/support/terminal.hpp"
#include "explain.hpp"

namespace friends4::bench {
namespace {

namespace fs = std::filesystem;

// Our own executable plays this many boards: 64 of 30x30, and fewer of a larger size. Any other
// does one iteration, the least it can.
std::size_t boards_for(const std::string& name) {
  constexpr std::size_t most = 64;
  try {
    return std::clamp<std::size_t>(most * 900 / parse_size(name.substr(name.rfind('/') + 1)).area(),
                                   1, most);
  } catch (const InvalidBoard&) {
    return 1;
  }
}

std::optional<Profile> profile(const Side& side, const Executable& executable,
                               const std::string& name, support::Seconds timeout) {
  const std::size_t fixed_boards = boards_for(name);
  // Paths of equal length on both sides, since they move the stack and so the simulated misses.
  const support::ScratchFolder scratch;
  fs::create_symlink(side.program, scratch / "benchmarks");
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
       // The library calls these round the timed loop, which leaves all set-up out.
       "--zero-before=benchmark::State::StartKeepRunning()",
       "--dump-before=benchmark::State::FinishKeepRunning()", scratch / "benchmarks"},
      {{"FRIENDS4_ITERATIONS", std::to_string(fixed_boards)}, {"LD_BIND_NOW", "1"}}};
  const std::string pattern =
      fmt::format("{}(/iterations:{})?", literal_pattern(name), fixed_boards);
  for (const std::string& argument :
       executable.arguments(pattern, "0.000000001", scratch / "result"))
    command.arguments.push_back(argument);
  const support::Exit exit = support::run(command, timeout);
  if (!exit.succeeded()) {
    throw std::runtime_error(fmt::format("{} of {} {} under Callgrind:\n{}", name, side.label,
                                         exit.describe(), exit.err));
  }
  if (!fs::exists(scratch / "result") || fs::is_empty(scratch / "result")) return std::nullopt;
  const Results results = parse_results(support::read_file(scratch / "result"));
  if (results.series.empty()) return std::nullopt;
  const Series& series = results.series.back();
  if (series.failure)
    throw std::runtime_error(fmt::format("{} of {} failed: {}", name, side.label, *series.failure));

  int dumps = 0;
  while (fs::exists(scratch / fmt::format("counts.{}", dumps + 1))) ++dumps;
  if (dumps == 0)
    throw std::runtime_error(fmt::format(
        "Callgrind cannot see the timed loop of {}; build it with symbols", side.label));
  return attribute(parse_callgrind(support::read_file(scratch / fmt::format("counts.{}", dumps))),
                   side, series.iterations);
}

}  // namespace

void require_profiler() {
  support::require_program({"valgrind"}, "valgrind");
  support::require_program({"addr2line"}, "binutils");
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
  return find_growth(pairs);
}

}  // namespace friends4::bench
