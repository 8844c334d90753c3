#include "schedule.hpp"

#include <numeric>

#include "bench/stats/ranking.hpp"
#include "core/support/mapped.hpp"
#include "need.hpp"

namespace friends4::bench {
namespace {

enum class Step { none, invocation, full_run };

/// A rival's need, and the time that it has had.
struct Account {
  Contender* rival = nullptr;
  Need need = {};
  double guessed_price = 0;  // From its first run.
  std::size_t turns = 0;
  double shortest_turn = INFINITY;
  double full_run_seconds = 0;  // In the full runs that were useful, but not required.

  /// Seconds for one turn: a guess at first, then the shortest seen. Cases run in random order, so
  /// the shortest turn usually leaves out any set-up that several cases share.
  [[nodiscard]] double price() const { return turns < 2 ? guessed_price : shortest_turn; }
  [[nodiscard]] double spent_after_next_turn() const {
    return static_cast<double>(turns + 1) * price() + full_run_seconds;
  }
};

struct Ledger {
  Case* of = nullptr;
  Contender* reference = nullptr;
  std::vector<Account> accounts = {};

  /// After each new observation. In a ranking, the lead may change hands.
  void review() {
    const Contenders running = of->running();
    const std::string leader = of->first_is_reference ? "" : ranking::leader_of(*of);
    const auto found = std::ranges::find(running, leader, &Contender::name);
    reference = running.empty() ? nullptr : found != running.end() ? *found : running.front();
    for (Account& each : accounts) {
      const bool is_rival = each.rival->is_running() && each.rival != reference;
      each.need = is_rival ? need_of(*of, *reference, *each.rival) : Need();
    }
  }
};

/// Each pass raises the time allowance of every rival. A rival runs once its allowance covers its
/// next turn, so slow benchmarks skip some passes and do not delay the fast ones.
class Schedule {
 public:
  Schedule(const std::vector<Case*>& cases, Runner& runner, const Settings& settings, Budget budget,
           const std::function<void(double)>& progress)
      : runner_(runner), sampler_(runner, settings), budget_(budget), progress_(progress) {
    for (Case* each : cases) ledgers_.push_back({each});
  }

  void run() {
    runner_.set_deadline(start_ + budget_.limit);
    sampler_.make_first_runs(mapped(ledgers_, &Ledger::of), start_ + budget_.limit);
    for (Ledger& ledger : ledgers_) open_accounts(ledger);
    while (raise_allowance()) {
      runner_.begin_invocation();
      invoke();
      run_in_full();
    }
  }

 private:
  void open_accounts(Ledger& ledger) {
    sampler_.prepare(*ledger.of);
    // A ranking reports the cost of a lone contender too, so it is measured once.
    if (!ledger.of->first_is_reference && ledger.of->running().size() == 1)
      sampler_.observe(*ledger.of, ledger.of->running());
    for (Contender* each : ledger.of->running()) {
      const Sample& first = runner_.first_run(*each);
      ledger.accounts.push_back(
          {.rival = each, .guessed_price = 2 * std::min(first.time() / 1e9, first.seconds)});
    }
    ledger.review();
  }

  [[nodiscard]] Step next_step(const Account& account) const {
    const Need& need = account.need;
    const auto fits = [&](Urgency urgency) {
      const double end = urgency == Urgency::required ? budget_.limit : budget_.usual;
      return urgency != Urgency::none && elapsed() + account.price() < end;
    };
    const bool full_run_is_due = need.full_run == Urgency::required &&
                                 need.invocation != Urgency::required &&
                                 (!need.lacks_usual_invocations || is_late());
    if (!full_run_is_due && fits(need.invocation)) return Step::invocation;
    return fits(need.full_run) ? Step::full_run : Step::none;
  }

  // A step waits until the allowance covers it. A required full run never waits, and a required
  // invocation stops waiting once half of the usual time has passed.
  [[nodiscard]] bool is_due(const Account& account, Step step) const {
    if (next_step(account) != step) return false;
    const bool is_required = step == Step::full_run
                                 ? account.need.full_run == Urgency::required
                                 : account.need.invocation == Urgency::required && is_late();
    return is_required || account.spent_after_next_turn() <= allowance_;
  }

  // Raises it by twice the median turn, or by more if starting the programs is slow, and always by
  // enough for one rival to run. Returns false if no rival has a step left.
  bool raise_allowance() {
    std::vector<double> prices;
    double least_wanted = INFINITY;
    for (const Ledger& ledger : ledgers_) {
      for (const Account& each : ledger.accounts) {
        if (next_step(each) == Step::none) continue;
        prices.push_back(each.price());
        least_wanted = std::min(least_wanted, each.spent_after_next_turn());
      }
    }
    if (prices.empty()) return false;
    allowance_ += std::max(2 * median(prices), overhead_ / std::sqrt(prices.size()));
    allowance_ = std::max(allowance_, least_wanted);
    return true;
  }

  std::vector<Account*> due_in(Ledger& ledger, Step step) const {
    std::vector<Account*> due = addresses_of<Account>(ledger.accounts);
    std::erase_if(due, [&](const Account* each) { return !is_due(*each, step); });
    return due;
  }

  static Contenders group_of(const Ledger& ledger, const std::vector<Account*>& due) {
    Contenders group = mapped(due, &Account::rival);
    group.insert(group.begin(), ledger.reference);
    return group;
  }

  void invoke() {
    const double began = runner_.now();
    double in_turns = 0;
    std::vector<Ledger*> order = addresses_of<Ledger>(ledgers_);
    std::ranges::shuffle(order, sampler_.random());
    for (Ledger* ledger : order) {
      const std::vector<Account*> due = due_in(*ledger, Step::invocation);
      if (due.empty()) continue;
      const double turn_began = runner_.now();
      const Samples samples = sampler_.observe(*ledger->of, group_of(*ledger, due));
      for (std::size_t index = 1; index < samples.size(); ++index) {
        Account& account = *due[index - 1];
        ++account.turns;
        account.shortest_turn =
            std::min(account.shortest_turn, (runner_.now() - turn_began) * part_of(samples, index));
        in_turns += account.price();
      }
      ledger->of->seconds_for_invocation = due.front()->price() + overhead_;
      ledger->review();
      show_progress();
    }
    if (in_turns > 0) overhead_ = runner_.now() - began - in_turns;
  }

  // The fraction of a turn's time that the reference and this rival used.
  static double part_of(const Samples& samples, std::size_t rival) {
    const std::vector<double> seconds = mapped(samples, &Sample::seconds);
    return (seconds.front() + seconds[rival]) / std::reduce(seconds.begin(), seconds.end());
  }

  void run_in_full() {
    for (auto next = ledgers_.begin(); next != ledgers_.end();) {
      std::vector<Ledger*> chosen;
      std::vector<Contenders> groups;
      std::vector<Account*> paying;
      for (; next != ledgers_.end() && chosen.size() < runner_.groups_at_once(); ++next) {
        const std::vector<Account*> due = due_in(*next, Step::full_run);
        if (due.empty()) continue;
        chosen.push_back(&*next);
        groups.push_back(group_of(*next, due));
        std::ranges::copy_if(due, std::back_inserter(paying), [](const Account* each) {
          return each->need.full_run == Urgency::useful;
        });
      }
      if (chosen.empty()) return;
      const double began = runner_.now();
      sampler_.observe_full_runs(mapped(chosen, &Ledger::of), groups);
      for (Account* each : paying) each->full_run_seconds += runner_.now() - began;
      for (Ledger* each : chosen) each->review();
      show_progress();
    }
  }

  [[nodiscard]] double elapsed() const { return runner_.now() - start_; }
  [[nodiscard]] bool is_late() const { return elapsed() > budget_.usual / 2; }
  void show_progress() const { progress_(elapsed() / budget_.usual); }

  Runner& runner_;
  Sampler sampler_;
  Budget budget_;
  const std::function<void(double)>& progress_;
  std::vector<Ledger> ledgers_;
  double start_ = runner_.now();
  double allowance_ = 0;  // The seconds that each rival may have had by now.
  double overhead_ = 0;   // What the latest invocation spent on starts and shared set-up.
};

}  // namespace

void observe_until_settled(const std::vector<Case*>& cases, Runner& runner,
                           const Settings& settings, Budget budget,
                           const std::function<void(double)>& progress) {
  runs_to_its_end([&] { Schedule(cases, runner, settings, budget, progress).run(); });
}

}  // namespace friends4::bench
