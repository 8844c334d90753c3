#include "pairing.hpp"

#include <algorithm>
#include <map>
#include <random>

#include "bench/report/mapped.hpp"

namespace friends4::bench {
namespace {

struct Benchmark {
  Trial trial;
  double pair_seconds = 0;    // Of the latest.
  double whole_seconds = 0;   // Likewise.
  double set_up_seconds = 0;  // Of the latest turn.
  double credit = 0;  // Seconds that it has been given and has not used. A slow one owes some.
  std::size_t whole_runs = 0;
  bool shares_core = false;

  [[nodiscard]] bool wants_pairs() const { return trial.wants_pairs(); }
  [[nodiscard]] bool wants_starts() const { return trial.wants_starts(); }
  [[nodiscard]] bool lacks_interval() const { return trial.pairs_missing() > 0; }
  [[nodiscard]] double seconds_missing() const {
    return (pair_seconds + set_up_seconds) * static_cast<double>(trial.pairs_missing());
  }
};

class Schedule {
 public:
  Schedule(const std::vector<std::string>& names, const PairingPlan& plan) : plan_(plan) {
    for (const std::string& name : names)
      benchmarks_.push_back({Trial(name, plan.rules_for(name), plan.layouts)});
    for (Benchmark& each : benchmarks_) cheapest_first_.push_back(&each);
  }

  void run() {
    visit(&Schedule::add_missing_pair);
    // So that one which is far slower cannot take the time of the others.
    std::ranges::stable_sort(cheapest_first_, {}, &Benchmark::pair_seconds);
    while (!stopped_ && seconds_left() > 0 && take_most_urgent_step()) continue;
    if (!stopped_ && plan_.announce_overtime) run_overtime();
  }

  [[nodiscard]] std::vector<Change> changes() const {
    std::vector<Change> all;
    for (const Benchmark& each : benchmarks_) {
      if (each.trial.exists()) all.push_back(each.trial.conclude());
    }
    return all;
  }

 private:
  // Short pairs find most regressions, so they go first. Whole runs that only narrow a bound get a
  // small share of the time, and all that the pairs leave.
  bool take_most_urgent_step() {
    const bool a_pair_fits = std::ranges::any_of(benchmarks_, [&](const Benchmark& each) {
      return each.pair_seconds < seconds_left() && each.wants_pairs();
    });
    if (!a_pair_fits) return take_whole_runs(WholeRunNeed::narrower_bound, seconds_left());
    if (whole_runs_are_due()) {
      if (take_whole_runs(WholeRunNeed::verdict, seconds_left())) return true;
      const double start = plan_.now();
      if (take_whole_runs(WholeRunNeed::narrower_bound, plan_.seconds / 10 - seconds_narrowing_)) {
        seconds_narrowing_ += plan_.now() - start;
        return true;
      }
    }
    visit(&Schedule::use_slice);
    return true;
  }

  // Where a firm limit seems too short for them, one is still tried, to learn how long they take.
  bool whole_runs_are_due() {
    if (!latest_whole_seconds_ && plan_.now() > plan_.seconds / 2) return true;
    const bool all_fit = plan_.announce_overtime || seconds_for_whole_runs() < seconds_left();
    return all_fit && plan_.now() > plan_.seconds / 4;
  }

  void run_overtime() {
    double seconds = seconds_for_whole_runs();
    std::size_t visits = 0;
    for (const Benchmark& each : benchmarks_) {
      seconds += each.seconds_missing();
      visits = std::max(visits, each.trial.pairs_missing());
    }
    if (visits == 0 && in_need_of(WholeRunNeed::verdict, INFINITY).empty() &&
        !any(&Benchmark::wants_starts))
      return;
    // More starts are worth having only where they are cheap.
    const double seconds_for_starts = plan_.seconds / 10;
    plan_.announce_overtime(seconds + visit_overhead_ * static_cast<double>(visits) +
                            seconds_for_starts);
    while (!stopped_ && take_whole_runs(WholeRunNeed::verdict, INFINITY)) continue;
    while (!stopped_ && any(&Benchmark::lacks_interval)) visit(&Schedule::add_missing_pair);
    const double end = plan_.now() + seconds_for_starts;
    while (!stopped_ && plan_.now() < end && any(&Benchmark::wants_starts))
      visit(&Schedule::add_start);
  }

  void visit(void (Schedule::*give_turn)(Benchmark&)) {
    const double start = plan_.now();
    slice_ = next_slice();
    seconds_in_pairs_ = seconds_reserved_ = 0;
    plan_.begin_visit(layout());
    for (Benchmark* benchmark : cheapest_first_) {
      // One order for the whole turn: a side that ran twice in a row would find warmer caches.
      old_first_ = coin_() % 2 == 0;
      if (!stopped_ && benchmark->wants_pairs()) (this->*give_turn)(*benchmark);
      benchmark->trial.end_visit();
    }
    if (seconds_in_pairs_ > 0) visit_overhead_ = plan_.now() - start - seconds_in_pairs_;
    ++visits_;
  }

  // The seconds for each benchmark in the next visit. The first visits are short, so that every
  // layout is seen early. But a visit must be worth what it costs to start the programs.
  [[nodiscard]] double next_slice() const {
    constexpr double shortest = 0.008;
    constexpr double fewest_visits_left = 4;
    const auto open =
        static_cast<double>(std::ranges::count_if(benchmarks_, &Benchmark::wants_pairs));
    const auto visits_in_sweep = static_cast<double>(std::max<std::size_t>(plan_.layouts, 32));
    const auto visits = static_cast<double>(visits_);
    const double wanted = shortest * std::clamp(visits / visits_in_sweep, 1.0, 4.0);
    const double visits_left = std::max(visits_in_sweep - visits, fewest_visits_left);
    const double affordable = seconds_left() / visits_left / open;
    const double overhead = visits_ > 1 ? visit_overhead_ : 0;  // The first meets the benchmarks.
    return std::max(std::min(wanted, affordable), overhead / open);
  }

  // One that is slow, or slow to set up, runs into debt and sits out visits, so that it does not
  // keep the others from more starts.
  bool earns_turn(Benchmark& benchmark) const {
    benchmark.credit += slice_;
    const bool has_no_later_chance = benchmark.lacks_interval() && !plan_.announce_overtime;
    return benchmark.credit > 0 || has_no_later_chance;
  }

  // Where the time is too short for all, the cheaper benchmarks get an interval.
  void use_slice(Benchmark& benchmark) {
    constexpr double margin_for_starts = 1.5;
    const auto has_time = [&] {
      return !stopped_ && benchmark.pair_seconds + seconds_reserved_ < seconds_left();
    };
    if (!has_time() || !earns_turn(benchmark)) return;
    benchmark.set_up_seconds = 0;
    if (4 * (seconds_reserved_ + benchmark.seconds_missing()) < seconds_left()) warm_up(benchmark);
    // A long set-up is worth more than one pair, even on credit.
    const double lowest_credit = std::min(0.0, benchmark.credit - benchmark.set_up_seconds / 4);
    do {
      run_pair(benchmark);
    } while (benchmark.credit > lowest_credit && has_time() && benchmark.trial.is_open());
    seconds_reserved_ += margin_for_starts * benchmark.seconds_missing();
  }

  // The first pairs of a turn meet caches that others have filled, and are several times as noisy.
  void warm_up(Benchmark& benchmark) {
    constexpr double quick_pair = 0.003;
    constexpr double slow_pair = 0.02;  // It hides a cold start.
    int cold_pairs = benchmark.pair_seconds < quick_pair ? 2 : benchmark.pair_seconds < slow_pair;
    while (cold_pairs-- > 0 && benchmark.trial.is_open()) {
      if (const std::optional<Pair> pair = take_pair(benchmark)) benchmark.trial.admit(*pair);
    }
  }

  void add_missing_pair(Benchmark& benchmark) {
    if (benchmark.lacks_interval()) run_pair(benchmark);
  }

  void add_start(Benchmark& benchmark) {
    if (benchmark.wants_starts() && earns_turn(benchmark)) run_pair(benchmark);
  }

  void run_pair(Benchmark& benchmark) {
    if (const std::optional<Pair> pair = take_pair(benchmark))
      benchmark.trial.add_short(layout(), *pair);
  }

  std::optional<Pair> take_pair(Benchmark& benchmark) {
    std::optional<Pair> pair;
    if (!stopped_) pair = plan_.take_pair(benchmark.trial.name(), old_first_);
    stopped_ = !pair;
    if (stopped_) return pair;
    benchmark.pair_seconds = pair->seconds;
    benchmark.set_up_seconds += pair->set_up_seconds;
    benchmark.credit -= pair->seconds + pair->set_up_seconds;
    seconds_in_pairs_ += pair->seconds + pair->set_up_seconds;
    return pair;
  }

  // The most urgent first, and then those that have had the fewest.
  std::vector<Benchmark*> in_need_of(WholeRunNeed least, double most_seconds) {
    std::multimap<std::pair<int, std::size_t>, Benchmark*> sorted;
    for (Benchmark* each : cheapest_first_) {
      const WholeRunNeed need = each->trial.whole_run_need();
      if (need >= least && each->whole_seconds < most_seconds)
        sorted.emplace(std::pair(-static_cast<int>(need), each->whole_runs), each);
    }
    return mapped(sorted, [](const auto& entry) { return entry.second; });
  }

  // False if no benchmark needs one that much.
  bool take_whole_runs(WholeRunNeed least, double most_seconds) {
    std::vector<Benchmark*> chosen = in_need_of(least, most_seconds);
    if (chosen.empty()) return false;
    // A core that would be idle runs the first again.
    const bool can_repeat = chosen.front()->shares_core;
    if (can_repeat || chosen.size() > plan_.whole_runs_at_once)
      chosen.resize(plan_.whole_runs_at_once, chosen.front());
    const auto names = mapped(chosen, [](const Benchmark* each) { return each->trial.name(); });

    const std::vector<Pair> pairs = plan_.take_whole_runs(names);
    stopped_ = pairs.empty();
    for (std::size_t index = 0; index < pairs.size(); ++index) {
      Benchmark& benchmark = *chosen[index];
      benchmark.trial.add_whole(pairs[index]);
      latest_whole_seconds_ = benchmark.whole_seconds = pairs[index].seconds;
      benchmark.shares_core = pairs[index].shared_core;
      ++benchmark.whole_runs;
    }
    return true;
  }

  // For one more of each that a verdict waits for.
  [[nodiscard]] double seconds_for_whole_runs() {
    const double usual_seconds = latest_whole_seconds_.value_or(2);
    double seconds = 0;
    for (const Benchmark* each : in_need_of(WholeRunNeed::verdict, INFINITY))
      seconds += each->whole_runs > 0 ? each->whole_seconds : usual_seconds;
    return seconds / static_cast<double>(plan_.whole_runs_at_once);
  }

  [[nodiscard]] bool any(bool (Benchmark::*holds)() const) const {
    return std::ranges::any_of(benchmarks_, holds);
  }
  [[nodiscard]] double seconds_left() const { return plan_.seconds - plan_.now(); }
  [[nodiscard]] std::size_t layout() const { return visits_ % plan_.layouts; }

  const PairingPlan& plan_;
  std::vector<Benchmark> benchmarks_;
  std::vector<Benchmark*> cheapest_first_;
  std::mt19937 coin_{1};  // The order need only be unrelated to the noise.
  bool stopped_ = false;
  std::size_t visits_ = 0;
  double visit_overhead_ = 0;  // What the latest visit spent on starting the programs.
  double seconds_narrowing_ = 0;
  std::optional<double> latest_whole_seconds_;
  bool old_first_ = true;  // In this turn.
  // Of this visit.
  double slice_ = 0;
  double seconds_in_pairs_ = 0;
  double seconds_reserved_ = 0;
};

}  // namespace

std::vector<Change> compare_in_pairs(const std::vector<std::string>& names,
                                     const PairingPlan& plan) {
  Schedule schedule(names, plan);
  schedule.run();
  return schedule.changes();
}

}  // namespace friends4::bench
