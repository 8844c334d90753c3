#include "race.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <set>

#include "core/support/ending.hpp"
#include "core/support/installation.hpp"
#include "core/support/json_file.hpp"
#include "core/support/terminal.hpp"
#include "props/solution/solution.hpp"

namespace friends4::bench {

// The child process sends its timings to the parent as JSON.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Memory, allocations, bytes, peak_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SingleBoardTimes, percentiles, mean, slowest_board)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, name, ns_per_board, by_wall_clock, events, memory,
                                   single_boards, why_unranked)

namespace {

using Message = nlohmann::json;
using Solutions = std::vector<BuiltSolution*>;

// Checks that a solution is right and keeps no state. Returns "" if so, or else prints the details
// and returns the reason. It runs friends4-props, so that this program need not link RapidCheck.
std::string reason_to_refuse(const props::SourceFile& source) {
  support::note(fmt::format("Checking {}", source.name));
  const support::ScratchFolder scratch;
  // The check cannot clean up if it is stopped, so its scratch folders go inside this one.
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

// Sends one line of JSON: a number for the progress, a string for an error, or a Timing.
void send_to_parent(const Message& message) {
  dprintf(support::Process::answer_fd, "%s\n",
          message.dump(-1, ' ', false, Message::error_handler_t::replace).c_str());
}

bool remembers_answers(const Solver& contender, std::span<const Board> pool) {
  constexpr double suspicious_speedup = 1.5;
  return contender.user_solution != nullptr &&
         speedup_on_repeat(contender.user_solution, pool) >= suspicious_speedup;
}

// Loads the solutions, races them with `contenders`, and sends the results to the parent.
int child_main(std::vector<Solver> contenders, const Solutions& solutions,
               std::span<const Board> pool, RacePlan plan) {
  // Discard what a solution prints. Printing still counts in its time, as at the contest's judge.
  if (std::freopen("/dev/null", "w", stdout) == nullptr || dup2(STDOUT_FILENO, STDERR_FILENO) < 0)
    return 1;
  try {
    for (const BuiltSolution* each : solutions) {
      void* const library = dlopen(each->library.c_str(), RTLD_NOW | RTLD_LOCAL);
      if (library == nullptr) throw std::runtime_error(dlerror());
      contenders.push_back({.name = each->name,
                            .user_solution = reinterpret_cast<props::SolutionEntry>(
                                dlsym(library, props::solution_entry_name))});
    }
    plan.progress = [](double fraction) { send_to_parent(fraction); };
    const std::string refusal =
        "not ranked: it remembers its answers, and is far slower on a board that is new to it";
    for (std::size_t index = 0; const Timing& timing : race(contenders, pool, plan)) {
      const bool is_refused = remembers_answers(contenders[index++], pool);
      send_to_parent(is_refused ? Timing{.name = timing.name, .why_unranked = refusal} : timing);
    }
  } catch (const std::exception& error) {
    send_to_parent(error.what());
  }
  return 0;
}

// Runs `child_main` in a child process. Throws Finding if it reports an error, crashes or hangs.
std::vector<Timing> race_in_child(const std::vector<Solver>& ours, const Solutions& solutions,
                                  std::span<const Board> pool, const RacePlan& plan) {
  constexpr std::size_t room_for_pool = std::size_t{2} << 30;
  support::Process child([&] { return child_main(ours, solutions, pool, plan); },
                         props::solution_memory_limit + room_for_pool);
  std::vector<Timing> timings;
  const support::Seconds longest_silence(60 + plan.seconds);
  while (const std::optional<std::string> line = child.receive(longest_silence)) {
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

std::vector<BuiltSolution> build_solutions(const PickOptions& options) {
  // Optimise as our library is optimised. Hidden symbols allow inlining as in an executable.
  const std::vector<std::string> flags{"-O3",   "-DNDEBUG", "-falign-functions=64",
                                       "-fPIC", "-shared",  "-fvisibility=hidden"};
  const std::set files(options.solutions.begin(), options.solutions.end());
  return mapped(files, [&](const std::string& file) {
    const props::SourceFile source = props::read_source_file(file, options.solution_arguments);
    BuiltSolution built{file};
    props::build_cpp(source, flags, built.library);
    built.why_refused = reason_to_refuse(source);
    return built;
  });
}

std::vector<Timing> race_with_solutions(const std::vector<Solver>& ours,
                                        std::vector<BuiltSolution>& solutions, Size limit,
                                        std::span<const Board> pool, const RacePlan& plan) {
  const bool all_boards_fit = std::ranges::all_of(
      pool, [&](const Board& board) { return props::is_contest_board(board, limit); });
  const std::string out_of_range =
      "takes only full boards from 2x2 to " + to_text(limit) + "; see --solution-limit";
  Solutions running;
  std::vector<Timing> left_out;
  for (BuiltSolution& each : solutions) {
    if (!each.why_refused.empty()) {
      left_out.push_back({.name = each.name, .why_unranked = each.why_refused});
    } else if (!all_boards_fit) {
      left_out.push_back({.name = each.name, .why_unranked = out_of_range});
    } else {
      running.push_back(&each);
    }
  }
  try {
    std::vector<Timing> timings =
        running.empty() ? race(ours, pool, plan) : race_in_child(ours, running, pool, plan);
    timings.insert(timings.end(), left_out.begin(), left_out.end());
    return timings;
  } catch (const support::Finding&) {
    // Race each solution alone to find the one at fault, and then start again without it.
    for (BuiltSolution* each : running) {
      try {
        if (running.size() == 1) throw;  // The only solution is at fault. This is caught below.
        race_in_child({}, {each}, pool, plan);
      } catch (const support::Finding& failure) {
        support::print_line(
            fmt::format("{} failed while it was timed: {}\n", each->name, failure.what()));
        each->why_refused = "not ranked: it failed while it was timed";
        return race_with_solutions(ours, solutions, limit, pool, plan);
      }
    }
    throw;  // No solution fails alone.
  }
}

}  // namespace friends4::bench
