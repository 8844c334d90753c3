#include "picks.hpp"

#include <algorithm>

#include "bench/report/figures.hpp"

namespace friends4::bench {
namespace {

// A smaller lead is a tie, since a process's memory layout alone can move a time by 1 or 2%.
constexpr double steady_margin = 0.03;
// The times of single boards have few readings and no interval, so their margin is wider.
constexpr double single_board_margin = 0.1;

// Converts a pool's timings into the input of `ranking::rank`, with one observation for each lap.
Case steady_run_case(const Pool& pool) {
  // `max_noise_factor` assumes that noise changes a slice at most fourfold, so that a far slower
  // contender is told apart even in its few laps. The default, 1000, is for slow process starts.
  Case result{.parts = {pool.name, pool.size},
              .rules = {.threshold = steady_margin, .max_noise_factor = 4},
              .counts_overall = !pool.is_part_of_file};
  for (const Timing& timing : pool.timings) {
    Contender& contender = result.contenders.emplace_back(Contender{timing.name});
    if (!timing.why_unranked.empty()) contender.drop(Status::absent, timing.why_unranked);
    for (const auto& [lap, nanoseconds] : timing.ns_per_board) {
      contender.costs.invocations.resize(lap, NAN);  // NaN stands for each lap that it skipped.
      contender.costs.invocations.push_back(nanoseconds);
    }
  }
  if (result.running().empty())  // No contender can take this pool, so give the first one's reason.
    throw std::runtime_error(pool.size + ": " + pool.timings.front().name + " " +
                             pool.timings.front().why_unranked);
  return result;
}

double figure_of(const Timing& timing, const std::string& criterion) {
  if (criterion == "memory") return static_cast<double>(timing.memory.peak_bytes);
  return criterion == "p99" ? timing.single_boards.p99() : timing.single_boards.mean;
}

// Ranks by "p99", "memory" or "single boards", which each give a contender one figure for a pool.
// Ties go to the faster in the `steady` ranking, whose pick gets a head start of `steady_margin`.
ranking::Ranking rank_by_one_figure(const std::string& criterion, const std::vector<Pool>& pools,
                                    const ranking::Ranking& steady) {
  const bool is_time = criterion != "memory";
  std::vector<Case> cases = mapped(pools, steady_run_case);
  for (std::size_t pool = 0; pool < pools.size(); ++pool) {
    cases[pool].rules.threshold = is_time ? single_board_margin : 0;
    for (std::size_t index = 0; Contender & contender : cases[pool].contenders) {
      const Timing& timing = pools[pool].timings[index++];
      if (!contender.is_running()) continue;
      contender.costs = {.invocations = {figure_of(timing, criterion)}};
      const double head_start = timing.name == steady.cases[pool].pick ? steady_margin : 0;
      contender.tie_breaker = std::log(steady.cases[pool].find(timing.name)->cost) - head_start;
    }
  }
  return ranking::rank(cases, {.metric = {is_time ? "time" : "peak-memory"},
                               .is_exact = true,
                               .wrapper = is_time ? "auto" : ""});
}

}  // namespace

Rankings rank_by_each_criterion(const std::vector<Pool>& pools) {
  std::vector<Case> cases = mapped(pools, steady_run_case);
  share_alarm_alpha(cases);
  const ranking::Ranking steady = ranking::rank(cases, {.wrapper = "auto"});
  Rankings rankings{{"mean", steady}};
  for (const char* criterion : {"p99", "memory", "single boards"})
    rankings[criterion] = rank_by_one_figure(criterion, pools, steady);
  return rankings;
}

std::vector<std::string> warnings_of(const std::vector<Pool>& pools) {
  std::vector<std::string> too_few_cells;
  std::vector<std::string> too_few_for_p99;
  std::vector<std::string> by_wall_clock;
  for (const Pool& pool : pools) {
    if (pool.from_file && pool.cells < 100'000) too_few_cells.push_back(pool.size);
    if (pool.from_file && pool.board_numbers.size() < 100) too_few_for_p99.push_back(pool.size);
    for (const Timing& timing : pool.timings) {
      if (timing.by_wall_clock) find_or_add(by_wall_clock, timing.name);
    }
  }
  std::vector<std::string> warnings;
  const auto warn = [&](const std::vector<std::string>& names, const char* sentence) {
    if (!names.empty())
      warnings.push_back(fmt::format(fmt::runtime(sentence), support::list_in_words(names)));
  };
  warn(too_few_cells,
       "With so few boards the CPU learns their branches, which flatters the mean of plain code: "
       "at {}.");
  warn(too_few_for_p99,
       "With so few boards p99 is just the slowest one, and a pick by it may change from run to "
       "run: at {}.");
  warn(by_wall_clock, "What waits, or works in other threads, is timed by the wall clock: {}.");
  return warnings;
}

std::vector<std::string> describe_other_picks(const Rankings& rankings, const std::string& chosen) {
  std::vector<std::string> sentences;
  std::vector<std::string> others = criteria;
  if (chosen == "mean") others.emplace_back("single boards");
  for (const std::string& other : others) {
    std::map<std::string, std::vector<std::string>> cases_by_pick;
    for (std::size_t index = 0; const ranking::RankedCase& by_other : rankings.at(other).cases) {
      const std::string& chosen_pick = rankings.at(chosen).cases[index++].pick;
      if (by_other.pick != chosen_pick && !by_other.is_tied(chosen_pick))
        cases_by_pick[by_other.pick].push_back(name_of(by_other.parts));
    }
    for (const auto& [pick, cases] : cases_by_pick)
      sentences.push_back(
          fmt::format("By {} the pick would be {} in {}.", other, pick, short_list(cases, "case")));
  }
  if (sentences.empty()) return {"The picks are the same by mean time, by p99 and by memory."};
  return sentences;
}

std::vector<std::string> describe_reversals(const Rankings& rankings, std::size_t pool) {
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
