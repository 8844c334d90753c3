#include <algorithm>

#include "bench/measure/budget.hpp"
#include "bench/measure/measuring.hpp"
#include "bench/run/exact_counter.hpp"
#include "core/support/mapped.hpp"
#include "heat.hpp"
#include "rank.hpp"

namespace friends4::bench {
namespace {

// All over the same iterations, since a count may depend on how many there are.
void count_whole_runs(Roster& roster, ExactCounter& counter) {
  Samples whole;
  for (const std::string& name : roster.benchmarks()) {
    std::vector<WholeRun> runs{{name}};
    counter.sampler().plain_runs().run_whole(runs);
    std::ranges::copy_if(runs.front().samples, std::back_inserter(whole), &Sample::ran);
  }
  std::map<std::string, Samples> counts;
  for (const std::string& name : roster.benchmarks())
    counts[name] = whole.empty() ? counter.count(name) : counter.count_as_long_as(whole, name);
  const std::size_t round = roster.begin({ranking::Round::Length::whole});
  for (const auto& [name, samples] : counts) roster.record(round, name, samples);
}

class Ranker {
 public:
  Ranker(const Sides& sides, std::vector<Lineup> lineups, const Settings& settings,
         std::string baseline)
      : settings_(settings),
        method_{settings.metrics.front(), settings.metrics.front().is_exact(), std::move(baseline)},
        sides_(sides),
        result_{.lineups = std::move(lineups)} {
    for (const Lineup& each : result_.lineups)
      std::ranges::copy(each.benchmarks(), std::back_inserter(benchmarks_));
  }

  RankResult run() {
    if (method_.is_exact) {
      count();
    } else {
      time();
    }
    return result_;
  }

 private:
  void time() {
    Budget budget(benchmarks_, settings_);
    Sampler sampler(sides_, limits_from_now(settings_));
    const Timetable timetable = budget.timetable(sampler);
    for (const std::string& name : benchmarks_) {
      if (!method_.metric.is_counter() || method_.metric.has_direction) break;
      unless_stopped([&] {
        const Sample& first = sampler.plain_runs().first_run(name).front();
        if (first.ran() && first.series->counters.contains(method_.metric.name))
          method_.metric = find_direction(sampler, name, method_.metric);
        return true;
      });
    }
    if (enter_all(sampler, timetable.layouts))
      run_heats(rosters_, sampler, method_.metric, ranking::risk_for_each(cases()), timetable);
    std::ranges::move(warnings_of_weaker_method(sampler), std::back_inserter(result_.warnings));
    conclude();
  }

  void count() {
    support::note(fmt::format("Counting {} in {}", method_.metric.name,
                              counted(benchmarks_.size(), "benchmark")));
    ExactCounter counter(sides_, method_.metric, limits_from_now(settings_));
    const auto count_all = [&] {
      support::Progress progress;
      for (double done = 0; Roster & roster : rosters_) {
        progress.show(done++ / static_cast<double>(rosters_.size()),
                      ranking::name_of(roster.lineup().parts));
        while (std::ranges::any_of(roster.rounds().contenders, &ranking::Contender::awaits_samples))
          count_whole_runs(roster, counter);
      }
      return true;
    };
    if (enter_all(counter.sampler(), 1)) unless_stopped(count_all);
    conclude();
  }

  // False if the time ran out. No answer that was to be checked is ranked without that.
  bool enter_all(Sampler& sampler, std::size_t layouts) {
    for (const Lineup& each : result_.lineups) {
      const double margin = settings_.threshold_for(ranking::name_of(each.parts), method_.metric);
      rosters_.emplace_back(
          each, ranking::Case{.parts = each.parts, .layouts = layouts, .margin = margin}, sampler,
          method_.metric);
    }
    const auto enter = [&] {
      for (Roster& roster : rosters_) roster.try_each();
      warn_of(
          [&](Roster& roster) {
            return !settings_.checksum.empty() &&
                   !roster.check_answers(settings_.checksum, method_.baseline);
          },
          "Answers were not compared in {}: they lack the counter, or ran different iterations.");
      return true;
    };
    return unless_stopped(enter).has_value();
  }

  std::vector<ranking::Case> cases() const { return mapped(rosters_, &Roster::rounds); }

  void warn_of(const std::function<bool(Roster&)>& holds, const char* sentence) {
    std::vector<std::string> names;
    for (Roster& roster : rosters_) {
      if (holds(roster)) names.push_back(ranking::name_of(roster.lineup().parts));
    }
    if (!names.empty())
      result_.warnings.push_back(fmt::format(fmt::runtime(sentence), briefly(names, "case")));
  }

  static bool lacks_whole_run(const Roster& roster) {
    const ranking::Case& of = roster.rounds();
    const auto is_brief = [&](const auto& cost) {
      return of.rounds[cost.first].length == ranking::Round::Length::brief;
    };
    const auto lacks_one = [&](const ranking::Contender& each) {
      return each.is_ranked() && std::ranges::all_of(each.costs, is_brief);
    };
    return std::ranges::count_if(of.contenders, lacks_one) > 0 &&
           std::ranges::count_if(of.contenders, &ranking::Contender::is_ranked) > 1;
  }

  void conclude() {
    std::vector<ranking::Case> all = cases();
    for (ranking::Case& each : all) {
      for (ranking::Contender& contender : each.contenders) {
        if (contender.awaits_samples()) contender.why_unranked = "not measured in the time";
      }
    }
    result_.ranking = ranking::rank(all, method_);
    warn_of(&Roster::by_wall_clock,
            "Wall time is ranked in {}, where a contender waits, has threads or asks for it.");
    warn_of(lacks_whole_run,
            "No whole run fitted in the time in {}, so a cost that is rare or late may be missed.");
    if (support::is_interrupted())
      result_.warnings.emplace_back("The run was interrupted. This is what was known by then.");
  }

  const Settings& settings_;
  ranking::Method method_;
  const Sides& sides_;
  std::vector<std::string> benchmarks_;
  std::vector<Roster> rosters_;
  RankResult result_;
};

}  // namespace

RankResult measure_and_rank(const Sides& sides, std::vector<Lineup> lineups,
                            const Settings& settings, const std::string& baseline) {
  return Ranker(sides, std::move(lineups), settings, baseline).run();
}

}  // namespace friends4::bench
