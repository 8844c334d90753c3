#include "pairing.hpp"

#include <algorithm>
#include <random>

namespace friends4::bench {
namespace {

struct Benchmark {
  std::string name;
  PairedTest test;
  std::optional<Change> cut_short = {};
  bool unknown = false;     // A line in a program's list that is no benchmark.
  double pair_seconds = 0;  // Of the latest.
  double credit = 0;  // Seconds that it has been given and has not used. A slow one owes some.

  [[nodiscard]] bool is_open() const { return !test.settled() && !cut_short && !unknown; }
  [[nodiscard]] bool lacks_interval() const { return is_open() && test.pairs_missing() > 0; }
  /// With a margin for the starts and warm-ups of the visits.
  [[nodiscard]] double seconds_missing() const {
    return is_open() ? 1.5 * pair_seconds * static_cast<double>(test.pairs_missing()) : 0;
  }
};

class Schedule {
 public:
  Schedule(const std::vector<std::string>& names, const PairingPlan& plan) : plan_(plan) {
    for (const std::string& name : names)
      benchmarks_.push_back({name, PairedTest(name, plan.rules_for(name), plan.layouts)});
  }

  void run() {
    while (!stopped_ && seconds_left() > 0 && std::ranges::any_of(benchmarks_, &Benchmark::is_open))
      visit(&Schedule::use_slice);
    if (stopped_ || !plan_.announce_overtime || !any_lacks_interval()) return;
    plan_.announce_overtime(overtime_needed());
    while (!stopped_ && any_lacks_interval()) visit(&Schedule::add_missing_pair);
  }

  [[nodiscard]] std::vector<Change> changes() const {
    std::vector<Change> all;
    for (const Benchmark& each : benchmarks_) {
      if (!each.unknown) all.push_back(each.cut_short ? *each.cut_short : each.test.conclude());
    }
    return all;
  }

 private:
  void visit(void (Schedule::*give_turn)(Benchmark&)) {
    const double start = plan_.now();
    slice_ = next_slice();
    seconds_in_pairs_ = seconds_reserved_ = 0;
    plan_.begin_visit(layout());
    for (Benchmark& benchmark : benchmarks_) {
      const std::size_t pairs_before = benchmark.test.pairs();
      // One order for the whole turn: a side that ran twice in a row would find warmer caches.
      old_first_ = coin_() % 2 == 0;
      if (!stopped_ && benchmark.is_open()) (this->*give_turn)(benchmark);
      if (benchmark.test.pairs() > pairs_before) benchmark.test.end_visit();
    }
    if (seconds_in_pairs_ > 0) visit_overhead_ = plan_.now() - start - seconds_in_pairs_;
    // Where no pair fits in what is left, nothing would move the clock.
    const auto fits = [&](const Benchmark& each) {
      return each.is_open() && each.pair_seconds < seconds_left();
    };
    if (std::ranges::none_of(benchmarks_, fits)) out_of_time_ = true;
    ++visits_;
  }

  // The seconds for each benchmark in the next visit. The first visits are short, so that every
  // layout is seen early. But a visit must be worth what it costs to start the programs.
  [[nodiscard]] double next_slice() const {
    constexpr double shortest = 0.008;
    constexpr double fewest_visits_left = 4;
    const auto open = static_cast<double>(std::ranges::count_if(benchmarks_, &Benchmark::is_open));
    const auto visits_in_sweep = static_cast<double>(std::max<std::size_t>(plan_.layouts, 32));
    const auto visits = static_cast<double>(visits_);
    const double wanted = shortest * std::clamp(visits / visits_in_sweep, 1.0, 4.0);
    const double visits_left = std::max(visits_in_sweep - visits, fewest_visits_left);
    const double affordable = seconds_left() / visits_left / open;
    return std::max(std::min(wanted, affordable), visit_overhead_ / open);
  }

  // Where the time is too short for all, the earlier benchmarks get an interval and the rest
  // nothing.
  void use_slice(Benchmark& benchmark) {
    const auto has_time = [&] {
      return !stopped_ && benchmark.is_open() &&
             benchmark.pair_seconds + seconds_reserved_ < seconds_left();
    };
    if (!has_time()) return;
    benchmark.credit += slice_;
    if (benchmark.lacks_interval()) run_pair(benchmark);
    while (benchmark.credit > 0 && has_time()) run_pair(benchmark);
    seconds_reserved_ += benchmark.seconds_missing();
  }

  void add_missing_pair(Benchmark& benchmark) {
    if (benchmark.lacks_interval()) run_pair(benchmark);
  }

  void run_pair(Benchmark& benchmark) {
    const std::optional<Pair> pair = plan_.take_pair(benchmark.name, old_first_);
    stopped_ = !pair;
    if (stopped_) return;
    benchmark.pair_seconds = pair->seconds;
    benchmark.credit -= pair->seconds;
    seconds_in_pairs_ += pair->seconds;
    benchmark.unknown = !pair->before && !pair->after;
    benchmark.cut_short = judge_absence(benchmark.name, pair->before, pair->after);
    if (!benchmark.cut_short) benchmark.test.add(layout(), *pair->before, *pair->after);
  }

  [[nodiscard]] double overtime_needed() const {
    double seconds = 0;
    std::size_t visits = 0;
    for (const Benchmark& each : benchmarks_) {
      if (!each.lacks_interval()) continue;
      seconds += each.pair_seconds * static_cast<double>(each.test.pairs_missing());
      visits = std::max(visits, each.test.pairs_missing());
    }
    return seconds + visit_overhead_ * static_cast<double>(visits);
  }

  [[nodiscard]] bool any_lacks_interval() const {
    return std::ranges::any_of(benchmarks_, &Benchmark::lacks_interval);
  }
  [[nodiscard]] double seconds_left() const {
    return out_of_time_ ? 0 : plan_.seconds - plan_.now();
  }
  [[nodiscard]] std::size_t layout() const { return visits_ % plan_.layouts; }

  const PairingPlan& plan_;
  std::vector<Benchmark> benchmarks_;
  std::mt19937 coin_{1};  // The order need only be unrelated to the noise.
  bool stopped_ = false;
  bool out_of_time_ = false;
  std::size_t visits_ = 0;
  double visit_overhead_ = 0;  // What the latest visit spent on starts and warm-ups.
  bool old_first_ = true;      // In this turn.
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
