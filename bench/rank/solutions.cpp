#include "rank/solutions.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <set>

#include "programs/errors.hpp"
#include "programs/installation.hpp"
#include "programs/json_file.hpp"
#include "programs/solution/solution.hpp"
#include "programs/terminal.hpp"

namespace friends4::bench {
namespace {

using programs::Json;
using programs::Process;

// Empty if it can be ranked.
std::string reason_to_refuse(const std::string& file, const std::filesystem::path& result) {
  programs::note(fmt::format("Checking {}", programs::printable(file)));
  const programs::Exit exit = programs::run(
      {{programs::program_folder() / "friends4-props", "--solution=" + file, "--json", result}});
  if (exit.code == programs::exit_finding) {
    programs::write_stdout(exit.out + "\n");
    return "not ranked: it is wrong";
  }
  if (!exit.succeeded()) throw std::runtime_error(exit.err);
  if (!Json::parse(programs::read_file(result))["keeps_state"]) return {};
  programs::write_stdout(
      fmt::format("{} cannot be ranked: it is right only on its first call, because globals "
                  "survive from one call to "
                  "the next, and a benchmark calls it thousands of times. Reset them at the start "
                  "of solution().\n\n",
                  programs::printable(file)));
  return "not ranked: it keeps state";
}

void tell_parent(const Json& message) {
  dprintf(Process::answer_fd, "%s\n",
          message.dump(-1, ' ', false, Json::error_handler_t::replace).c_str());
}

}  // namespace

Solutions::Solutions(const std::vector<std::string>& files) {
  for (const std::string& file : std::set(files.begin(), files.end())) {
    if (!scratch_) scratch_.emplace();
    const std::string library = *scratch_ / fmt::format("{}.so", built_.size());
    // As the library is built. Hidden symbols let the compiler inline as it would in a program.
    programs::build_cpp(programs::read_source_file(file),
                        {programs::cpp_compiler(), "-O3", "-DNDEBUG", "-falign-functions=64",
                         "-fPIC", "-shared", "-fvisibility=hidden"},
                        library);
    const std::string reason = reason_to_refuse(file, *scratch_ / "check.json");
    if (reason.empty()) {
      built_.push_back({file, library});
    } else {
      refused_.push_back({.name = file, .excuse = reason});
    }
  }
}

std::vector<Timing> Solutions::race(std::span<const Board> pool, const RacePlan& plan) const {
  std::vector<Timing> timings;
  if (built_.empty() || !std::ranges::all_of(pool, programs::is_contest_board)) {
    timings = bench::race(our_contenders(), pool, plan);
    for (const Built& each : built_)
      timings.push_back({.name = each.name, .excuse = "takes only full boards of 2 to 30 a side"});
  } else {
    constexpr std::size_t room_for_pool = std::size_t{2} << 30;
    Process child([&] { return race_in_child(pool, plan); },
                  programs::solution_memory_limit + room_for_pool);
    while (const std::optional<std::string> line =
               child.receive(programs::Seconds(60 + plan.seconds))) {
      const Json message = Json::parse(*line);
      if (message.is_number()) plan.progress(message);
      if (message.is_string()) throw programs::Finding(message.get<std::string>());
      if (message.is_array()) timings.push_back({message[0], message[1], message[2], message[3]});
    }
    const programs::Exit exit = child.finish(programs::Seconds(0));
    if (!exit.succeeded() || timings.empty())
      throw programs::Finding("the process that timed the solutions " + exit.describe());
  }
  timings.insert(timings.end(), refused_.begin(), refused_.end());
  return timings;
}

int Solutions::race_in_child(std::span<const Board> pool, RacePlan plan) const {
  // Debug output is timed, as at the judge, but goes nowhere.
  if (std::freopen("/dev/null", "w", stdout) == nullptr || dup2(STDOUT_FILENO, STDERR_FILENO) < 0)
    return 1;
  try {
    std::vector<Contender> contenders = our_contenders();
    for (const Built& each : built_) {
      void* const library = dlopen(each.library.c_str(), RTLD_NOW | RTLD_LOCAL);
      if (library == nullptr) throw std::runtime_error(dlerror());
      contenders.push_back({.name = each.name,
                            .solution = reinterpret_cast<programs::SolutionEntry>(
                                dlsym(library, programs::solution_entry_name))});
    }
    plan.progress = [](double fraction) { tell_parent(fraction); };
    for (const Timing& timing : bench::race(contenders, pool, plan)) {
      tell_parent(
          Json::array({timing.name, timing.ns_per_board, timing.allocations, timing.excuse}));
    }
  } catch (const std::exception& error) {
    tell_parent(error.what());
  }
  return 0;
}

}  // namespace friends4::bench
