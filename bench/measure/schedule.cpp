#include "schedule.hpp"

#include <numeric>

#include "bench/stats/ranking.hpp"
#include "need.hpp"

namespace friends4::bench {
namespace {

enum class Step { none, invocation, full_run };

/// What a rival still needs, and the time that it has used. A turn is one observation of the rival
/// beside its case's reference, and the rival is charged for both.
struct Account {
  Need need = {};
  double guessed_turn = 0;
  std::size_t turns = 0;
  double shortest_turn = INFINITY;
  double full_run_seconds = 0;  // Only the full runs that are merely useful are charged.

  /// A guess at first, and then the shortest turn seen. Cases run in random order, so the shortest
  /// turn usually leaves out any set-up that several cases share.
  [[nodiscard]] double turn_seconds() const { return turns < 2 ? guessed_turn : shortest_turn; }
  [[nodiscard]] double spent_after_next_turn() const {
    return static_cast<double>(turns + 1) * turn_seconds() + full_run_seconds;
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
    for (Case* each : cases) prepare_and_open_accounts(*each);
    while (raise_allowance()) {
      runner_.begin_invocation();
      take_turns(cases);
      make_full_runs(cases);
    }
  }

 private:
  void prepare_and_open_accounts(Case& task) {
    sampler_.prepare(task);
    // A ranking reports the cost of a lone contender too, so it is measured once.
    if (!task.first_is_reference && task.running().size() == 1)
      sampler_.observe(task, task.running());
    for (const Contender* each : task.running()) {
      // A turn takes at least one iteration each of the rival and the reference.
      const Sample& first = runner_.first_run(*each);
      accounts_[each].guessed_turn = 2 * std::min(first.time() / 1e9, first.seconds);
    }
    update_needs(task);
  }

  // Finds what each rival needs against the reference: OLD, or in a ranking the leader so far.
  void update_needs(Case& task) {
    for (const Contender& each : task.contenders) accounts_[&each].need = {};
    const Contenders running = task.running();
    if (running.empty()) return;
    const std::string leader = task.first_is_reference ? "" : ranking::leader_of(task);
    const auto found = std::ranges::find(running, leader, &Contender::name);
    Contender* const reference = found != running.end() ? *found : running.front();
    references_[&task] = reference;
    for (const Contender* each : running) {
      if (each != reference) accounts_[each].need = need_of(task, *reference, *each);
    }
  }

  // Chooses a rival's next step, among those that it needs and that fit in the time left.
  // Invocations come first. But a required full run goes before merely useful invocations, once the
  // rival has had enough invocations or half of the usual time has passed.
  [[nodiscard]] Step next_step(const Account& account) const {
    const Need& need = account.need;
    const auto is_worth_time = [&](Urgency urgency) {
      const double end = urgency == Urgency::required ? budget_.limit : budget_.usual;
      return urgency != Urgency::none && elapsed() + account.turn_seconds() < end;
    };
    const bool full_run_goes_first = need.full_run == Urgency::required &&
                                     need.invocation != Urgency::required &&
                                     (!need.has_few_invocations || is_half_over());
    if (!full_run_goes_first && is_worth_time(need.invocation)) return Step::invocation;
    return is_worth_time(need.full_run) ? Step::full_run : Step::none;
  }

  // Whether the rival takes this step now. A step waits until the allowance covers it, unless it is
  // a required full run, or a required invocation in the second half of the usual time.
  [[nodiscard]] bool is_due(const Account& account, Step step) const {
    if (next_step(account) != step) return false;
    const bool cannot_wait = step == Step::full_run
                                 ? account.need.full_run == Urgency::required
                                 : account.need.invocation == Urgency::required && is_half_over();
    return cannot_wait || account.spent_after_next_turn() <= allowance_;
  }

  // Returns the reference and then the rivals that are due for this step. Empty if no rival is due.
  Contenders group_due(Case& task, Step step) {
    Contenders group = filtered(
        task.running(), [&](const Contender* each) { return is_due(accounts_[each], step); });
    if (!group.empty()) group.insert(group.begin(), references_[&task]);
    return group;
  }

  // Raises the allowance for the next pass: by twice the median turn, or by more if starting the
  // programs is slow, and always so far that one rival can run. Returns false if all are finished.
  bool raise_allowance() {
    std::vector<double> turns;
    double enough_for_one = INFINITY;
    for (const auto& [rival, account] : accounts_) {
      if (next_step(account) == Step::none) continue;
      turns.push_back(account.turn_seconds());
      enough_for_one = std::min(enough_for_one, account.spent_after_next_turn());
    }
    if (turns.empty()) return false;
    allowance_ += std::max(2 * median(turns), overhead_ / std::sqrt(turns.size()));
    allowance_ = std::max(allowance_, enough_for_one);
    return true;
  }

  // Takes one observation of each rival that is due. Time that no rival is charged is overhead.
  void take_turns(std::vector<Case*> cases) {
    const double began = runner_.now();
    double charged = 0;
    std::ranges::shuffle(cases, sampler_.random());
    for (Case* task : cases) {
      const Contenders group = group_due(*task, Step::invocation);
      if (group.empty()) continue;
      const double turn_began = runner_.now();
      const std::vector<double> seconds = mapped(sampler_.observe(*task, group), &Sample::seconds);
      // Each rival is charged its own share of the turn plus that of the reference, which is first.
      for (std::size_t rival = 1; rival < seconds.size(); ++rival) {
        const double share =
            (seconds[0] + seconds[rival]) / std::reduce(seconds.begin(), seconds.end());
        Account& account = accounts_[group[rival]];
        ++account.turns;
        account.shortest_turn =
            std::min(account.shortest_turn, (runner_.now() - turn_began) * share);
        charged += account.turn_seconds();
      }
      task->seconds_for_invocation = accounts_[group[1]].turn_seconds() + overhead_;
      update_needs(*task);
      progress_(elapsed() / budget_.usual);
    }
    if (charged > 0) overhead_ = runner_.now() - began - charged;
  }

  // Makes the full runs that are due, for as many cases at once as the runner allows.
  void make_full_runs(const std::vector<Case*>& cases) {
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
      for (Case* each : chosen) update_needs(*each);
      progress_(elapsed() / budget_.usual);
    }
  }

  [[nodiscard]] double elapsed() const { return runner_.now() - start_; }
  [[nodiscard]] bool is_half_over() const { return elapsed() > budget_.usual / 2; }

  Runner& runner_;
  Sampler sampler_;
  Budget budget_;
  const std::function<void(double)>& progress_;
  std::map<const Contender*, Account> accounts_;
  std::map<const Case*, Contender*> references_;
  double start_ = runner_.now();
  double allowance_ = 0;  // The seconds that each rival may have used by now.
  double overhead_ = 0;   // The seconds that the last pass spent on starts and shared set-up.
};

}  // namespace

void observe_until_settled(const std::vector<Case*>& cases, Runner& runner,
                           const Settings& settings, Budget budget,
                           const std::function<void(double)>& progress) {
  runs_to_completion([&] { Schedule(runner, settings, budget, progress).run(cases); });
}

}  // namespace friends4::bench
