#include "picks.hpp"

#include <algorithm>

#include "bench/report/figures.hpp"

namespace friends4::bench {
namespace {

// A process's memory layout moves a contender by a percent or two, which slices cannot show.
constexpr double steady_margin = 0.03;
// The times of single boards rest on few readings, and have no interval.
constexpr double single_board_margin = 0.1;

Case steady_case(const Pool& pool) {
  // The noise limit is loose, since slices of one process have no slow starts, and the slowest
  // contenders have few rounds.
  Case steady{.parts = {pool.name, pool.size},
              .rules = {.threshold = steady_margin, .wildest_noise = 4},
              .counts_overall = !pool.part};
  for (const Timing& timing : pool.timings) {
    Contender& contender = steady.contenders.emplace_back(Contender{timing.name});
    if (!timing.why_unranked.empty()) contender.drop(Status::absent, timing.why_unranked);
    for (const auto& [round, nanoseconds] : timing.ns_per_board) {
      contender.costs.invocations.resize(round, NAN);  // It sat out the rounds between.
      contender.costs.invocations.push_back(nanoseconds);
    }
  }
  if (steady.running().empty())
    throw std::runtime_error(pool.size + ": " + pool.timings.front().name + " " +
                             pool.timings.front().why_unranked);
  return steady;
}

double figure_of(const Timing& timing, const std::string& criterion) {
  if (criterion == "memory") return static_cast<double>(timing.memory.peak_bytes);
  return criterion == "p99" ? timing.tail.p99() : timing.tail.mean;
}

// Ranks by one figure for each contender. Of equal figures, the fastest in the steady run wins.
ranking::Ranking rank_by(const std::string& criterion, const std::vector<Pool>& pools,
                         const ranking::Ranking& steady) {
  const bool is_time = criterion != "memory";
  std::vector<Case> cases = mapped(pools, steady_case);
  for (std::size_t pool = 0; pool < pools.size(); ++pool) {
    cases[pool].rules.threshold = is_time ? single_board_margin : 0;
    for (std::size_t index = 0; Contender & contender : cases[pool].contenders) {
      const Timing& timing = pools[pool].timings[index++];
      if (!contender.is_running()) continue;
      contender.costs = {.invocations = {figure_of(timing, criterion)}};
      const double bonus = timing.name == steady.cases[pool].pick ? steady_margin : 0;
      contender.tie_breaker = std::log(steady.cases[pool].find(timing.name)->cost) - bonus;
    }
  }
  return ranking::rank(cases, {.metric = {is_time ? "time" : "peak-memory"},
                               .is_exact = true,
                               .wrapper = is_time ? "auto" : ""});
}

}  // namespace

Rankings rank_by_each(const std::vector<Pool>& pools) {
  std::vector<Case> cases = mapped(pools, steady_case);
  share_alarm_alpha(cases);
  const ranking::Ranking steady = ranking::rank(cases, {.wrapper = "auto"});
  Rankings rankings{{"mean", steady}};
  for (const char* criterion : {"p99", "memory", "single boards"})
    rankings[criterion] = rank_by(criterion, pools, steady);
  return rankings;
}

std::vector<std::string> warnings_of(const std::vector<Pool>& pools) {
  std::vector<std::string> learnable;
  std::vector<std::string> without_tail;
  std::vector<std::string> by_wall_clock;
  for (const Pool& pool : pools) {
    if (pool.from_file && pool.cells < 100'000) learnable.push_back(pool.size);
    if (pool.from_file && pool.places.size() < 100) without_tail.push_back(pool.size);
    for (const Timing& timing : pool.timings) {
      if (timing.by_wall_clock) find_or_add(by_wall_clock, timing.name);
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

std::vector<std::string> other_picks(const Rankings& rankings, const std::string& chosen) {
  std::vector<std::string> sentences;
  std::vector<std::string> others = criteria;
  if (chosen == "mean") others.emplace_back("single boards");
  for (const std::string& other : others) {
    std::map<std::string, std::vector<std::string>> cases_by_pick;
    for (std::size_t index = 0; const ranking::RankedCase& each : rankings.at(other).cases) {
      const std::string& pick = rankings.at(chosen).cases[index++].pick;
      if (each.pick != pick && !each.is_tied(pick))
        cases_by_pick[each.pick].push_back(name_of(each.parts));
    }
    for (const auto& [pick, cases] : cases_by_pick)
      sentences.push_back(
          fmt::format("By {} the pick would be {} in {}.", other, pick, briefly(cases, "case")));
  }
  if (sentences.empty()) return {"The picks are the same by mean time, by p99 and by memory."};
  return sentences;
}

std::vector<std::string> reversals_in(const Rankings& rankings, std::size_t pool) {
  const ranking::Standings& steady = rankings.at("mean").cases[pool];
  const ranking::Standings& single = rankings.at("single boards").cases[pool];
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
