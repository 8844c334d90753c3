#include "picks.hpp"

#include <algorithm>

#include "bench/report/figures.hpp"
#include "core/support/mapped.hpp"

namespace friends4::bench {
namespace {

// A process's memory layout moves a contender by a percent or two, which slices cannot show.
constexpr double steady_margin = 0.03;
// The times of single boards rest on few readings, and have no interval.
constexpr double single_board_margin = 0.1;

Case steady_case(const GroupTimings& race) {
  // Slices of one process have no slow starts to fear, and the slowest contenders have few rounds.
  Case steady{.parts = {race.group.name, race.group.size},
              .rules = {.threshold = steady_margin, .wildest_noise = 4},
              .counts_overall = !race.group.part};
  for (const Timing& timing : race.timings) {
    Contender& contender = steady.contenders.emplace_back(Contender{timing.name});
    if (!timing.why_unranked.empty()) contender.drop(Status::absent, timing.why_unranked);
    for (const auto& [round, nanoseconds] : timing.ns_per_board) {
      contender.costs.invocations.resize(round, NAN);
      contender.costs.invocations.push_back(nanoseconds);
    }
  }
  if (steady.running().empty())
    throw std::runtime_error(race.group.size + ": " + race.timings.front().name + " " +
                             race.timings.front().why_unranked);
  return steady;
}

double figure_of(const Timing& timing, Criterion criterion) {
  if (criterion == Criterion::memory) return static_cast<double>(timing.memory.peak_bytes);
  return criterion == Criterion::p99 ? timing.tail.p99() : timing.tail.mean;
}

// Each contender has one figure. Of equal ones, the fastest wins.
Case case_by(Criterion criterion, const GroupTimings& race, const ranking::Standings& steady) {
  Case single = steady_case(race);
  single.rules.threshold = criterion == Criterion::memory ? 0 : single_board_margin;
  for (std::size_t index = 0; Contender & contender : single.contenders) {
    const Timing& timing = race.timings[index++];
    if (!contender.is_running()) continue;
    contender.costs = {.invocations = {figure_of(timing, criterion)}};
    const double bonus = timing.name == steady.pick ? steady_margin : 0;
    contender.tie_breaker = std::log(steady.find(timing.name)->cost) - bonus;
  }
  return single;
}

}  // namespace

Rankings rank_by_each(const std::vector<GroupTimings>& groups) {
  Rankings rankings;
  std::vector<Case> steady_cases = mapped(groups, steady_case);
  share_alarm_alpha(steady_cases);
  const ranking::Ranking& steady = rankings[Criterion::mean] =
      ranking::rank(steady_cases, {.wrapper = "auto"});
  for (const Criterion criterion : {Criterion::p99, Criterion::memory, Criterion::single_boards}) {
    std::vector<Case> cases;
    cases.reserve(groups.size());
    for (const GroupTimings& race : groups)
      cases.push_back(case_by(criterion, race, steady.cases[cases.size()]));
    const bool is_time = criterion != Criterion::memory;
    rankings[criterion] = ranking::rank(cases, {.metric = {is_time ? "time" : "peak-memory"},
                                                .is_exact = true,
                                                .wrapper = is_time ? "auto" : ""});
  }
  return rankings;
}

std::vector<std::string> warnings_of(const std::vector<GroupTimings>& groups) {
  std::vector<std::string> learnable;
  std::vector<std::string> without_tail;
  std::vector<std::string> by_wall_clock;
  for (const auto& [group, timings] : groups) {
    if (group.from_file && group.cells < 100'000) learnable.push_back(group.size);
    if (group.from_file && group.places.size() < 100) without_tail.push_back(group.size);
    for (const Timing& timing : timings) {
      if (timing.by_wall_clock && std::ranges::count(by_wall_clock, timing.name) == 0)
        by_wall_clock.push_back(timing.name);
    }
  }
  std::vector<std::string> warnings;
  const auto warn = [&](const std::vector<std::string>& names, const char* sentence) {
    if (!names.empty())
      warnings.push_back(fmt::format(fmt::runtime(sentence), support::list_in_words(names)));
  };
  warn(learnable,
       "With so few boards the CPU learns their branches, which flatters the mean of plain code: "
       "at {}.");
  warn(without_tail,
       "With so few boards p99 is just the slowest one, and a pick by it may change from run to "
       "run: at {}.");
  warn(by_wall_clock, "What waits, or works in other threads, is timed by the wall clock: {}.");
  return warnings;
}

std::vector<std::string> other_picks(const Rankings& rankings, Criterion chosen) {
  std::vector<std::string> sentences;
  for (const auto& [criterion, other] : rankings) {
    if (criterion == Criterion::single_boards && chosen != Criterion::mean) continue;
    std::map<std::string, std::vector<std::string>> cases_by_pick;
    for (std::size_t index = 0; const ranking::RankedCase& each : other.cases) {
      const std::string& pick = rankings.at(chosen).cases[index++].pick;
      if (each.pick != pick && !each.is_tied(pick))
        cases_by_pick[each.pick].push_back(name_of(each.parts));
    }
    const std::string name =
        criterion_names.contains(criterion) ? criterion_names.at(criterion) : "single boards";
    for (const auto& [pick, cases] : cases_by_pick)
      sentences.push_back(
          fmt::format("By {} the pick would be {} in {}.", name, pick, briefly(cases, "case")));
  }
  if (sentences.empty()) return {"The picks are the same by mean time, by p99 and by memory."};
  return sentences;
}

std::vector<std::string> reversals_in(const Rankings& rankings, std::size_t group) {
  const ranking::Standings& steady = rankings.at(Criterion::mean).cases[group];
  const ranking::Standings& single = rankings.at(Criterion::single_boards).cases[group];
  std::vector<std::string> sentences;
  for (const ranking::Entry& first : steady.entries) {
    for (const ranking::Entry& second : steady.entries) {
      if (steady.lead(first.name, second.name) > 1 + steady_margin &&
          single.lead(second.name, first.name) > 1 + steady_margin)
        sentences.push_back(
            fmt::format("On single boards {} is ahead of {}, and in a steady run behind it.",
                        second.name, first.name));
    }
  }
  return sentences;
}

}  // namespace friends4::bench
