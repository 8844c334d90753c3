#include "heat.hpp"

#include <algorithm>

#include "core/support/mapped.hpp"

namespace friends4::bench {
namespace {

using ranking::Round;

/// The rounds of one case.
class Heat final : public Contest {
 public:
  Heat(Roster& roster, Sampler& sampler, double risk)
      : roster_(roster), sampler_(sampler), risk_(risk), benchmarks_(roster.benchmarks()) {
    review();
  }

  // Those that fail are put out, and the rest go on, so it ends only when it has all it wants.
  [[nodiscard]] bool is_open() const override { return wants_rounds(); }
  [[nodiscard]] bool wants_rounds() const override { return !needs_.rounds.empty(); }
  [[nodiscard]] bool wants_starts() const override { return needs_.starts; }
  [[nodiscard]] std::size_t rounds_missing() const override { return needs_.rounds_missing; }
  [[nodiscard]] WholeRunNeed whole_run_need() const override {
    return needs_.whole_runs.empty() ? WholeRunNeed::none : needs_.whole_runs.begin()->first;
  }

  // A review reads all the rounds again, and after the first visits a duel seldom looks.
  void end_visit() override {
    if (!std::exchange(ran_in_visit_, false)) return;
    ++start_;
    turns_.shuffle();
    if (++visits_ <= 32 || visits_ % 16 == 0 || needs_.rounds_missing > 0) review();
  }

  Spent take_short(const RoundRequest& request) {
    Spent spent;
    std::map<std::string, Samples> taken;
    const auto take_turn = [&](std::size_t index) {
      const std::string& benchmark = benchmarks_[index];
      if (!needs_.rounds.contains(benchmark)) return 0.0;
      const double before = spent.seconds;
      for (const Sample& sample : taken[benchmark] = sampler_.take(benchmark, request.first_side)) {
        spent.seconds += sample.seconds;
        spent.set_up_seconds += sample.set_up_seconds;
      }
      return spent.seconds - before;
    };
    while (taken.empty() && wants_rounds()) turns_.run_round(take_turn);
    ran_in_visit_ = true;
    const auto has_new_processes = [&](const auto& each) {
      return !sampler_.plain_runs().habits(each.first).keeps_workers();
    };
    if (std::ranges::any_of(taken, has_new_processes)) ++start_;
    if (request.is_warm_up)
      std::erase_if(taken, [](const auto& each) { return all_ran(each.second); });
    if (!taken.empty() && !record({Round::Length::brief, request.layout, start_}, taken)) review();
    return spent;
  }

  /// The leader, and the rivals that need one most. More would crowd the core.
  [[nodiscard]] std::set<std::string> next_to_run_whole() const {
    constexpr std::size_t most_benchmarks = 4;
    std::set<std::string> chosen{needs_.leader};
    for (const auto& [need, benchmark] : needs_.whole_runs) {
      if (chosen.size() < most_benchmarks) chosen.insert(benchmark);
    }
    return chosen;
  }

  Spent add_whole(const std::vector<WholeRun>& runs) {
    Spent spent{.shared_core = std::ranges::any_of(runs, &WholeRun::shared_core)};
    std::map<std::string, Samples> taken;
    for (const WholeRun& run : runs) {
      // Another seat may have had the same benchmark, and put out a side.
      if (run.samples.size() == sampler_.plain_runs().sides_of(run.name).size())
        taken[run.name] = run.samples;
      for (const Sample& sample : run.samples)
        spent.seconds = run.shared_core ? std::max(spent.seconds, sample.seconds)
                                        : spent.seconds + sample.seconds;
    }
    record({spent.shared_core ? Round::Length::whole_on_one_core : Round::Length::whole}, taken);
    review();
    return spent;
  }

  [[nodiscard]] bool can_share_core() const {
    return std::ranges::all_of(roster_.benchmarks(), [&](const std::string& name) {
      return sampler_.plain_runs().habits(name).can_share_core();
    });
  }

 private:
  /// By benchmark.
  struct Needs {
    std::string leader = {};
    std::set<std::string> rounds = {};
    std::multimap<WholeRunNeed, std::string, std::greater<>> whole_runs = {};
    bool starts = false;
    std::size_t rounds_missing = 0;
  };

  bool record(Round round, const std::map<std::string, Samples>& taken) {
    const std::size_t number = roster_.begin(round);
    bool all_kept = true;
    for (const auto& [benchmark, samples] : taken)
      all_kept &= roster_.record(number, benchmark, samples);
    return all_kept;
  }

  void review() {
    constexpr double precision = 0.025;  // Of a ratio that is far from a tie.
    const ranking::Case& rounds = roster_.rounds();
    needs_ = {};
    if (std::ranges::any_of(rounds.contenders, &ranking::Contender::awaits_samples)) {
      const std::vector<std::string> all = roster_.benchmarks();
      needs_ = {.rounds = {all.begin(), all.end()}, .rounds_missing = 1};
      return;
    }
    const std::string pick = ranking::rank_case(rounds, {}, risk_).pick;
    const auto leader = std::ranges::find(rounds.contenders, pick, &ranking::Contender::name);
    for (std::size_t rival = 0; rival < rounds.contenders.size(); ++rival) {
      const ranking::Contender& contender = rounds.contenders[rival];
      if (!contender.is_ranked() || contender.name == pick) continue;
      needs_.leader = roster_.lineup().entrants[leader - rounds.contenders.begin()].benchmark;
      add_needs(ranking::Duel(rounds, *leader, contender, {rounds.margin, risk_, precision}),
                roster_.lineup().entrants[rival].benchmark);
    }
  }

  void add_needs(const ranking::Duel& duel, const std::string& rival) {
    if (duel.wants_rounds()) needs_.rounds.insert({rival, needs_.leader});
    if (const WholeRunNeed need = duel.whole_run_need(); need != WholeRunNeed::none)
      needs_.whole_runs.emplace(need, rival);
    needs_.starts |= duel.wants_starts();
    needs_.rounds_missing = std::max(needs_.rounds_missing, duel.rounds_missing());
  }

  Roster& roster_;
  Sampler& sampler_;
  double risk_;
  std::vector<std::string> benchmarks_;
  ranking::Turns turns_{benchmarks_.size(),
                        /*usual_seconds=*/benchmarks_.size() > 1 ? 0.002 : INFINITY};
  Needs needs_;
  std::size_t start_ = 0;
  std::size_t visits_ = 0;
  bool ran_in_visit_ = false;
};

}  // namespace

void run_heats(std::vector<Roster>& rosters, Sampler& sampler, const Metric& metric, double risk,
               const Timetable& timetable) {
  std::vector<Heat> heats;
  heats.reserve(rosters.size());
  for (Roster& roster : rosters) heats.emplace_back(roster, sampler, risk);
  const auto take_short = [&](const RoundRequest& request) {
    return unless_stopped([&] { return heats[request.contest].take_short(request); });
  };

  // Each case has a core, which its contenders share.
  std::size_t layout = 0;
  const auto measure_whole = [&](const std::vector<std::size_t>& chosen) {
    std::vector<WholeRun> runs;
    bool may_share_core = metric.is_time();  // A counter may be worked out from the wall clock.
    for (std::size_t seat = 0; seat < chosen.size(); ++seat, ++layout) {
      may_share_core &= heats[chosen[seat]].can_share_core();
      for (const std::string& name : heats[chosen[seat]].next_to_run_whole())
        runs.push_back({name, layout, seat});
    }
    sampler.plain_runs().run_whole(runs, may_share_core);
    std::vector<Spent> spent;
    for (const std::size_t contest : chosen) {
      std::vector<WholeRun> own = runs;
      std::erase_if(own, [&](const WholeRun& run) { return run.seat != spent.size(); });
      spent.push_back(heats[contest].add_whole(own));
    }
    return spent;
  };
  const auto take_whole = [&](const std::vector<std::size_t>& chosen) {
    return unless_stopped([&] { return measure_whole(chosen); }).value_or(std::vector<Spent>());
  };
  run_schedule(addresses_of<Contest>(heats), timetable, {take_short, take_whole});
}

}  // namespace friends4::bench
