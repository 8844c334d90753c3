#include "schedule.hpp"

#include <algorithm>
#include <map>
#include <random>

#include "core/support/mapped.hpp"

namespace friends4::bench {
namespace {

/// The time that one contest has had.
struct Account {
  Contest* contest;
  std::size_t number;
  double round_seconds = 0;   // Of the latest.
  double whole_seconds = 0;   // Likewise.
  double set_up_seconds = 0;  // Of the latest turn.
  double credit = 0;  // Seconds that it has been given and has not used. A slow one owes some.
  std::size_t whole_runs = 0;
  bool shares_core = false;

  [[nodiscard]] bool wants_rounds() const { return contest->wants_rounds(); }
  [[nodiscard]] bool wants_starts() const { return contest->wants_starts(); }
  [[nodiscard]] bool lacks_interval() const { return contest->rounds_missing() > 0; }
  [[nodiscard]] double seconds_missing() const {
    return (round_seconds + set_up_seconds) * static_cast<double>(contest->rounds_missing());
  }
};

class Schedule {
 public:
  Schedule(const std::vector<Contest*>& contests, const Timetable& timetable, const Rounds& rounds)
      : timetable_(timetable), rounds_(rounds) {
    for (Contest* contest : contests) accounts_.push_back({contest, accounts_.size()});
    for (Account& each : accounts_) cheapest_first_.push_back(&each);
  }

  void run() {
    visit(&Schedule::add_missing_round);
    // So that one which is far slower cannot take the time of the others.
    std::ranges::stable_sort(cheapest_first_, {}, &Account::round_seconds);
    while (!stopped_ && seconds_left() > 0 && take_most_urgent_step()) continue;
    if (!stopped_ && timetable_.announce_overtime) run_overtime();
  }

 private:
  // Short rounds find most regressions, so they go first. Whole runs that only narrow a bound get a
  // small share of the time, and all that the rounds leave.
  bool take_most_urgent_step() {
    const bool a_round_fits = std::ranges::any_of(accounts_, [&](const Account& each) {
      return each.round_seconds < seconds_left() && each.wants_rounds();
    });
    if (!a_round_fits) return take_whole_runs(WholeRunNeed::narrower_bound, seconds_left());
    if (whole_runs_are_due()) {
      if (take_whole_runs(WholeRunNeed::verdict, seconds_left())) return true;
      const double start = timetable_.now();
      if (take_whole_runs(WholeRunNeed::narrower_bound,
                          timetable_.seconds / 10 - seconds_narrowing_)) {
        seconds_narrowing_ += timetable_.now() - start;
        return true;
      }
    }
    visit(&Schedule::use_slice);
    return true;
  }

  // Where a firm limit seems too short for them, one is still tried, to learn how long they take.
  bool whole_runs_are_due() {
    if (!latest_whole_seconds_ && timetable_.now() > timetable_.seconds / 2) return true;
    const bool all_fit = timetable_.announce_overtime || seconds_for_whole_runs() < seconds_left();
    return all_fit && timetable_.now() > timetable_.seconds / 4;
  }

  void run_overtime() {
    double seconds = seconds_for_whole_runs();
    std::size_t visits = 0;
    for (const Account& each : accounts_) {
      seconds += each.seconds_missing();
      visits = std::max(visits, each.contest->rounds_missing());
    }
    if (visits == 0 && in_need_of(WholeRunNeed::verdict, INFINITY).empty() &&
        !any(&Account::wants_starts))
      return;
    // More starts are worth having only where they are cheap.
    const double seconds_for_starts = timetable_.seconds / 10;
    timetable_.announce_overtime(seconds + visit_overhead_ * static_cast<double>(visits) +
                                 seconds_for_starts);
    while (!stopped_ && take_whole_runs(WholeRunNeed::verdict, INFINITY)) continue;
    while (!stopped_ && any(&Account::lacks_interval)) visit(&Schedule::add_missing_round);
    const double end = timetable_.now() + seconds_for_starts;
    while (!stopped_ && timetable_.now() < end && any(&Account::wants_starts))
      visit(&Schedule::add_start);
  }

  void visit(void (Schedule::*give_turn)(Account&)) {
    const double start = timetable_.now();
    slice_ = next_slice();
    seconds_in_rounds_ = seconds_reserved_ = 0;
    timetable_.begin_visit(layout());
    for (Account* account : cheapest_first_) {
      // One order for the whole turn: a side that ran twice in a row would find warmer caches.
      first_side_ = coin_();
      if (!stopped_ && account->wants_rounds()) (this->*give_turn)(*account);
      account->contest->end_visit();
    }
    if (seconds_in_rounds_ > 0) visit_overhead_ = timetable_.now() - start - seconds_in_rounds_;
    ++visits_;
  }

  // The seconds for each contest in the next visit. The first visits are short, so that every
  // layout is seen early. But a visit must be worth what it costs to start the programs.
  [[nodiscard]] double next_slice() const {
    constexpr double shortest = 0.008;
    constexpr double fewest_visits_left = 4;
    const auto open = static_cast<double>(std::ranges::count_if(accounts_, &Account::wants_rounds));
    const auto visits_in_sweep = static_cast<double>(std::max<std::size_t>(timetable_.layouts, 32));
    const auto visits = static_cast<double>(visits_);
    const double wanted = shortest * std::clamp(visits / visits_in_sweep, 1.0, 4.0);
    const double visits_left = std::max(visits_in_sweep - visits, fewest_visits_left);
    const double affordable = seconds_left() / visits_left / open;
    const double overhead = visits_ > 1 ? visit_overhead_ : 0;  // The first meets the benchmarks.
    return std::max(std::min(wanted, affordable), overhead / open);
  }

  // One that is slow, or slow to set up, runs into debt and sits out visits, so that it does not
  // keep the others from more starts.
  bool earns_turn(Account& account) const {
    account.credit += slice_;
    const bool has_no_later_chance = account.lacks_interval() && !timetable_.announce_overtime;
    return account.credit > 0 || has_no_later_chance;
  }

  // Where the time is too short for all, the cheaper benchmarks get an interval.
  void use_slice(Account& account) {
    constexpr double margin_for_starts = 1.5;
    const auto has_time = [&] {
      return !stopped_ && account.round_seconds + seconds_reserved_ < seconds_left();
    };
    if (!has_time() || !earns_turn(account)) return;
    account.set_up_seconds = 0;
    if (4 * (seconds_reserved_ + account.seconds_missing()) < seconds_left()) warm_up(account);
    // A long set-up is worth more than one round, even on credit.
    const double lowest_credit = std::min(0.0, account.credit - account.set_up_seconds / 4);
    do {
      take_round(account);
    } while (account.credit > lowest_credit && has_time() && account.contest->is_open());
    seconds_reserved_ += margin_for_starts * account.seconds_missing();
  }

  // The first rounds of a turn meet caches that others have filled, and are several times as noisy.
  void warm_up(Account& account) {
    constexpr double quick_round = 0.003;
    constexpr double slow_round = 0.02;  // It hides a cold start.
    int cold_rounds = account.round_seconds < quick_round ? 2 : account.round_seconds < slow_round;
    while (cold_rounds-- > 0 && account.contest->is_open())
      take_round(account, /*is_warm_up=*/true);
  }

  void add_missing_round(Account& account) {
    if (account.lacks_interval()) take_round(account);
  }

  void add_start(Account& account) {
    if (account.wants_starts() && earns_turn(account)) take_round(account);
  }

  void take_round(Account& account, bool is_warm_up = false) {
    std::optional<Spent> spent;
    if (!stopped_) spent = rounds_.take_short({account.number, layout(), first_side_, is_warm_up});
    stopped_ = !spent;
    if (stopped_) return;
    account.round_seconds = spent->seconds;
    account.set_up_seconds += spent->set_up_seconds;
    account.credit -= spent->seconds + spent->set_up_seconds;
    seconds_in_rounds_ += spent->seconds + spent->set_up_seconds;
  }

  // The most urgent first, and then those that have had the fewest.
  std::vector<Account*> in_need_of(WholeRunNeed least, double most_seconds) {
    std::multimap<std::pair<int, std::size_t>, Account*> sorted;
    for (Account* each : cheapest_first_) {
      const WholeRunNeed need = each->contest->whole_run_need();
      if (need >= least && each->whole_seconds < most_seconds)
        sorted.emplace(std::pair(-static_cast<int>(need), each->whole_runs), each);
    }
    return mapped(sorted, [](const auto& entry) { return entry.second; });
  }

  // False if no contest needs one that much.
  bool take_whole_runs(WholeRunNeed least, double most_seconds) {
    std::vector<Account*> chosen = in_need_of(least, most_seconds);
    if (chosen.empty()) return false;
    // A core that would be idle runs the first again.
    const bool can_repeat = chosen.front()->shares_core;
    if (can_repeat || chosen.size() > timetable_.whole_runs_at_once)
      chosen.resize(timetable_.whole_runs_at_once, chosen.front());

    const std::vector<Spent> spent = rounds_.take_whole(mapped(chosen, &Account::number));
    stopped_ = spent.empty();
    for (std::size_t index = 0; index < spent.size(); ++index) {
      Account& account = *chosen[index];
      latest_whole_seconds_ = account.whole_seconds = spent[index].seconds;
      account.shares_core = spent[index].shared_core;
      ++account.whole_runs;
    }
    return true;
  }

  // For one more of each that a verdict waits for.
  [[nodiscard]] double seconds_for_whole_runs() {
    const double usual_seconds = latest_whole_seconds_.value_or(2);
    double seconds = 0;
    for (const Account* each : in_need_of(WholeRunNeed::verdict, INFINITY))
      seconds += each->whole_runs > 0 ? each->whole_seconds : usual_seconds;
    return seconds / static_cast<double>(timetable_.whole_runs_at_once);
  }

  [[nodiscard]] bool any(bool (Account::*holds)() const) const {
    return std::ranges::any_of(accounts_, holds);
  }
  [[nodiscard]] double seconds_left() const { return timetable_.seconds - timetable_.now(); }
  [[nodiscard]] std::size_t layout() const { return visits_ % timetable_.layouts; }

  const Timetable& timetable_;
  const Rounds& rounds_;
  std::vector<Account> accounts_;
  std::vector<Account*> cheapest_first_;
  std::mt19937 coin_{1};  // The order need only be unrelated to the noise.
  bool stopped_ = false;
  std::size_t visits_ = 0;
  double visit_overhead_ = 0;  // What the latest visit spent on starting the programs.
  double seconds_narrowing_ = 0;
  std::optional<double> latest_whole_seconds_;
  std::size_t first_side_ = 0;  // In this turn.
  // Of this visit.
  double slice_ = 0;
  double seconds_in_rounds_ = 0;
  double seconds_reserved_ = 0;
};

}  // namespace

void run_schedule(const std::vector<Contest*>& contests, const Timetable& timetable,
                  const Rounds& rounds) {
  Schedule(contests, timetable, rounds).run();
}

}  // namespace friends4::bench
