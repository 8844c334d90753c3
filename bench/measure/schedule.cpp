#include "schedule.hpp"

#include <numeric>

#include "bench/stats/ranking.hpp"
#include "need.hpp"

namespace friends4::bench {
namespace {

enum class Step { none, invocation, full_run };

/// What a contender needs, and the time that it has had. A case's reference needs nothing itself.
struct Account {
  Need need = {};
  double guessed_price = 0;  // It is guessed from the first run.
  std::size_t turns = 0;
  double shortest_turn = INFINITY;
  double full_run_seconds = 0;  // Only the full runs that were not required are charged.

  /// Seconds for one turn: a guess at first, then the shortest seen. Cases run in random order, so
  /// the shortest turn usually leaves out any set-up that several cases share.
  [[nodiscard]] double price() const { return turns < 2 ? guessed_price : shortest_turn; }
  [[nodiscard]] double spent_after_next_turn() const {
    return static_cast<double>(turns + 1) * price() + full_run_seconds;
  }
};

/// Each pass raises the time allowance of every rival. A rival runs once its allowance covers its
/// next turn, so slow benchmarks skip some passes and do not delay the fast ones.
class Schedule {
 public:
  Schedule(Runner& runner, const Settings& settings, Budget budget,
           const std::function<void(double)>& progress)
      : runner_(runner), sampler_(runner, settings), budget_(budget), progress_(progress) {}

  void run(const std::vector<Case*>& cases) {
    sampler_.make_first_runs(cases, start_ + budget_.limit);
    for (Case* each : cases) open_accounts(*each);
    while (raise_allowance()) {
      runner_.begin_invocation();
      take_turns(cases);
      run_in_full(cases);
    }
  }

 private:
  void open_accounts(Case& of) {
    sampler_.prepare(of);
    // A ranking reports the cost of a lone contender too, so it is measured once.
    if (!of.first_is_reference && of.running().size() == 1) sampler_.observe(of, of.running());
    for (const Contender* each : of.running()) {
      const Sample& first = runner_.first_run(*each);
      accounts_[each].guessed_price = 2 * std::min(first.time() / 1e9, first.seconds);
    }
    review(of);
  }

  // Updates a case's reference and needs. In a ranking, the reference is the leader so far.
  void review(Case& of) {
    for (const Contender& each : of.contenders) accounts_[&each].need = {};
    const Contenders running = of.running();
    if (running.empty()) return;
    const std::string leader = of.first_is_reference ? "" : ranking::leader_of(of);
    const auto found = std::ranges::find(running, leader, &Contender::name);
    Contender* const reference = references_[&of] = found != running.end() ? *found : running[0];
    for (const Contender* each : running) {
      if (each != reference) accounts_[each].need = need_of(of, *reference, *each);
    }
  }

  // Invocations come first, until a required full run is due. A step must fit in the time left.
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

  // Returns the reference and then the rivals that are due for this step, or no one if none is.
  Contenders group_due(Case& of, Step step) {
    Contenders group = filtered(
        of.running(), [&](const Contender* each) { return is_due(accounts_[each], step); });
    if (!group.empty()) group.insert(group.begin(), references_[&of]);
    return group;
  }

  // Raises it by twice the median turn, or by more if starting the programs is slow, and always by
  // enough for one rival to run. Returns false if no rival has a step left.
  bool raise_allowance() {
    std::vector<double> prices;
    double least_wanted = INFINITY;
    for (const auto& [rival, account] : accounts_) {
      if (next_step(account) == Step::none) continue;
      prices.push_back(account.price());
      least_wanted = std::min(least_wanted, account.spent_after_next_turn());
    }
    if (prices.empty()) return false;
    allowance_ += std::max(2 * median(prices), overhead_ / std::sqrt(prices.size()));
    allowance_ = std::max(allowance_, least_wanted);
    return true;
  }

  // Takes one observation of each rival that is due, and charges it for its part of the time.
  void take_turns(std::vector<Case*> cases) {
    const double began = runner_.now();
    double in_turns = 0;
    std::ranges::shuffle(cases, sampler_.random());
    for (Case* of : cases) {
      const Contenders group = group_due(*of, Step::invocation);
      if (group.empty()) continue;
      const double turn_began = runner_.now();
      const std::vector<double> seconds = mapped(sampler_.observe(*of, group), &Sample::seconds);
      for (std::size_t index = 1; index < seconds.size(); ++index) {
        const double part =
            (seconds[0] + seconds[index]) / std::reduce(seconds.begin(), seconds.end());
        Account& account = accounts_[group[index]];
        ++account.turns;
        account.shortest_turn =
            std::min(account.shortest_turn, (runner_.now() - turn_began) * part);
        in_turns += account.price();
      }
      of->seconds_for_invocation = accounts_[group[1]].price() + overhead_;
      review(*of);
      progress_(elapsed() / budget_.usual);
    }
    if (in_turns > 0) overhead_ = runner_.now() - began - in_turns;
  }

  // Makes the full runs that are due, for as many cases at once as the runner allows.
  void run_in_full(const std::vector<Case*>& cases) {
    for (auto next = cases.begin(); next != cases.end();) {
      std::vector<Case*> chosen;
      std::vector<Contenders> groups;
      for (; next != cases.end() && chosen.size() < runner_.groups_at_once(); ++next) {
        const Contenders group = group_due(**next, Step::full_run);
        if (group.empty()) continue;
        chosen.push_back(*next);
        groups.push_back(group);
      }
      if (chosen.empty()) return;
      const double began = runner_.now();
      sampler_.observe_full_runs(chosen, groups);
      for (const Contenders& group : groups) {
        for (const Contender* each : group) {
          if (accounts_[each].need.full_run == Urgency::useful)
            accounts_[each].full_run_seconds += runner_.now() - began;
        }
      }
      for (Case* each : chosen) review(*each);
      progress_(elapsed() / budget_.usual);
    }
  }

  [[nodiscard]] double elapsed() const { return runner_.now() - start_; }
  [[nodiscard]] bool is_late() const { return elapsed() > budget_.usual / 2; }

  Runner& runner_;
  Sampler sampler_;
  Budget budget_;
  const std::function<void(double)>& progress_;
  std::map<const Contender*, Account> accounts_;
  std::map<const Case*, Contender*> references_;
  double start_ = runner_.now();
  double allowance_ = 0;  // The seconds that each rival may have had by now.
  double overhead_ = 0;   // What the latest invocation spent on starts and shared set-up.
};

}  // namespace

void observe_until_settled(const std::vector<Case*>& cases, Runner& runner,
                           const Settings& settings, Budget budget,
                           const std::function<void(double)>& progress) {
  runs_to_its_end([&] { Schedule(runner, settings, budget, progress).run(cases); });
}

}  // namespace friends4::bench
