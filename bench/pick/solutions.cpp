#include "race.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <set>

#include "core/support/ending.hpp"
#include "core/support/installation.hpp"
#include "core/support/json_file.hpp"
#include "core/support/terminal.hpp"
#include "props/solution/cpp_build.hpp"
#include "props/solution/solution.hpp"

namespace friends4::bench {

// As a child sends them to its parent.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Memory, allocations, bytes, peak_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tail, percentiles, mean, slowest_board)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, name, ns_per_board, by_wall_clock, events, memory, tail,
                                   why_unranked)

namespace {

using Message = nlohmann::json;
using Built = Solutions::Built;
using support::Process;

// Empty if it can be ranked. Another program does the check, so that this one needs no RapidCheck.
std::string reason_to_refuse(const props::SourceFile& source) {
  support::note(fmt::format("Checking {}", source.name));
  const support::ScratchFolder scratch;
  // It cannot clear up if it is stopped, so its own scratch folders go within this one.
  support::Command props{{support::program_folder() / "friends4-props", "--solution=" + source.name,
                          "--json", scratch / "result"},
                         {{"TMPDIR", scratch.path()}}};
  for (const std::string& argument : source.arguments)
    props.arguments.push_back("--solution-arg=" + argument);
  const support::Exit check = support::run(props);
  if (!std::filesystem::exists(scratch / "result"))
    throw std::runtime_error(
        fmt::format("the check of {} {}:\n{}", source.name, check.describe(), check.err));
  const Message result = Message::parse(support::read_file(scratch / "result"));
  if (result["passed"] == false) {
    support::print_line(check.out);
    return "not ranked: it is wrong";
  }
  if (result["keeps_state"] == false) return {};
  support::print_line(source.name +
                      " cannot be ranked: it is right only on its first call, because globals "
                      "survive from one call to the next, and a benchmark calls it thousands of "
                      "times. Reset them at the start of solution().\n");
  return "not ranked: it keeps state";
}

void tell_parent(const Message& message) {
  dprintf(Process::answer_fd, "%s\n",
          message.dump(-1, ' ', false, Message::error_handler_t::replace).c_str());
}

Timing unless_it_remembers(const Timing& timing, const Solver& contender,
                           std::span<const Board> pool) {
  constexpr double beyond_noise = 1.5;
  if (contender.solution == nullptr || speedup_on_repeat(contender.solution, pool) < beyond_noise)
    return timing;
  return {
      .name = timing.name,
      .why_unranked =
          "not ranked: it remembers its answers, and is far slower on a board that is new to it"};
}

int race_in_child(std::vector<Solver> contenders, std::span<const Built> built,
                  std::span<const Board> pool, RacePlan plan) {
  // Debug output is timed, as at the judge, but goes nowhere.
  if (std::freopen("/dev/null", "w", stdout) == nullptr || dup2(STDOUT_FILENO, STDERR_FILENO) < 0)
    return 1;
  try {
    for (const Built& each : built) {
      void* const library = dlopen(each.library.c_str(), RTLD_NOW | RTLD_LOCAL);
      if (library == nullptr) throw std::runtime_error(dlerror());
      contenders.push_back({.name = each.name,
                            .solution = reinterpret_cast<props::SolutionEntry>(
                                dlsym(library, props::solution_entry_name))});
    }
    plan.progress = [](double fraction) { tell_parent(fraction); };
    for (std::size_t index = 0; const Timing& timing : race(contenders, pool, plan))
      tell_parent(unless_it_remembers(timing, contenders[index++], pool));
  } catch (const std::exception& error) {
    tell_parent(error.what());
  }
  return 0;
}

std::vector<Timing> race_apart(const std::vector<Solver>& ours, std::span<const Built> built,
                               std::span<const Board> pool, const RacePlan& plan) {
  constexpr std::size_t room_for_pool = std::size_t{2} << 30;
  Process child([&] { return race_in_child(ours, built, pool, plan); },
                props::solution_memory_limit + room_for_pool);
  std::vector<Timing> timings;
  while (const std::optional<std::string> line =
             child.receive(support::Seconds(60 + plan.seconds))) {
    const Message message = Message::parse(*line);
    if (message.is_number()) plan.progress(message);
    if (message.is_string()) throw support::Finding(message.get<std::string>());
    if (message.is_object()) timings.push_back(message.get<Timing>());
  }
  const support::Exit exit = child.finish(support::Seconds(0));
  if (!exit.succeeded() || timings.empty())
    throw support::Finding("the process that timed it " + exit.describe());
  return timings;
}

}  // namespace

Solutions::Solutions(const PickOptions& options) : limit_(parse_size(options.solution_limit)) {
  for (const std::string& file : std::set(options.solutions.begin(), options.solutions.end())) {
    if (!scratch_) scratch_.emplace();
    const std::string library = *scratch_ / fmt::format("{}.so", built_.size());
    // As the library is built. Hidden symbols let the compiler inline as it would in a program.
    const props::SourceFile source = props::read_source_file(file, options.solution_arguments);
    props::build_cpp(
        source,
        {"-O3", "-DNDEBUG", "-falign-functions=64", "-fPIC", "-shared", "-fvisibility=hidden"},
        library);
    const std::string reason = reason_to_refuse(source);
    if (reason.empty()) {
      built_.push_back({file, library});
    } else {
      refused_.push_back({.name = file, .why_unranked = reason});
    }
  }
}

std::vector<Timing> Solutions::race(const std::vector<Solver>& ours, std::span<const Board> pool,
                                    const RacePlan& plan) {
  std::vector<Timing> timings;
  const bool takes_pool = std::ranges::all_of(
      pool, [&](const Board& board) { return props::is_contest_board(board, limit_); });
  while (takes_pool && !built_.empty() && timings.empty()) {
    try {
      timings = race_apart(ours, built_, pool, plan);
    } catch (const support::Finding&) {
      const auto fails_alone = [&](const Built& each) {
        try {
          if (built_.size() == 1) throw;
          race_apart({}, {&each, 1}, pool, plan);
          return false;
        } catch (const support::Finding& failure) {
          support::print_line(
              fmt::format("{} failed while it was timed: {}\n", each.name, failure.what()));
          refused_.push_back(
              {.name = each.name, .why_unranked = "not ranked: it failed while it was timed"});
          return true;
        }
      };
      const auto culprit = std::ranges::find_if(built_, fails_alone);
      if (culprit == built_.end()) throw;
      built_.erase(culprit);
    }
  }
  if (timings.empty()) {
    timings = bench::race(ours, pool, plan);
    for (const Built& each : built_)
      timings.push_back({.name = each.name,
                         .why_unranked = "takes only full boards from 2x2 to " + to_text(limit_) +
                                         "; see --solution-limit"});
  }
  timings.insert(timings.end(), refused_.begin(), refused_.end());
  return timings;
}

}  // namespace friends4::bench
