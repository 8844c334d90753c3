#include "trial.hpp"

#include <utility>

namespace friends4::bench {
namespace {

Costs own_costs(const Pair& pair) {
  return {time_of(on_the_clock_of(*pair.after, *pair.before)),
          time_of(on_the_clock_of(*pair.before, *pair.after))};
}

std::optional<Costs> wall_costs(const Pair& pair) {
  if (pair.shared_core || pair.before->wall_times.empty() || pair.after->wall_times.empty())
    return std::nullopt;
  return Costs{mean(pair.before->wall_times), mean(pair.after->wall_times)};
}

}  // namespace

Trial::Trial(const std::string& name, Rules rules, std::size_t layouts)
    : name_(name), own_(name, rules, layouts), wall_(name, rules, layouts) {}

bool Trial::admit(const Pair& pair) {
  if (!is_open()) return false;
  exists_ = pair.before || pair.after;
  cut_short_ = judge_absence(name_, pair.before, pair.after);
  if (cut_short_) return false;
  asks_for_wall_clock_ = pair.before->by_wall_clock || pair.after->by_wall_clock;
  needs_wall_clock_ = pair.needs_wall_clock && !asks_for_wall_clock_;
  return true;
}

void Trial::add_short(std::size_t layout, const Pair& pair) {
  if (!admit(pair)) return;
  const bool is_new_start = std::exchange(visit_is_new_, false) || pair.had_new_processes;
  own_.add_short(layout, own_costs(pair), is_new_start);
  if (const auto costs = wall_costs(pair)) wall_.add_short(layout, *costs, is_new_start);
}

void Trial::end_visit() {
  if (std::exchange(visit_is_new_, true)) return;
  own_.end_visit();
  if (!wall_.is_empty()) wall_.end_visit();
}

void Trial::add_whole(const Pair& pair) {
  if (!admit(pair)) return;
  // A whole run's CPU time lacks that of the helpers, so it must not clear them.
  if (!wall_leads() || own_.conclude().verdict != Verdict::slower)
    own_.add_whole(own_costs(pair), pair.shared_core);
  if (const auto costs = wall_costs(pair)) wall_.add_whole(*costs, /*shared_core=*/false);
}

WholeRunNeed Trial::whole_run_need() const {
  return is_open() ? leading().whole_run_need() : WholeRunNeed::none;
}

Change Trial::conclude() const {
  if (cut_short_) return *cut_short_;
  Change own = own_.conclude();
  own.by_wall_clock = asks_for_wall_clock_;
  if (!wall_leads()) return own;
  Change wall = wall_.conclude();
  wall.by_wall_clock = true;
  // More CPU time is a regression too, unless it buys a shorter wait.
  const bool wall_moved = wall.verdict == Verdict::slower || wall.verdict == Verdict::faster;
  return own.verdict == Verdict::slower && !wall_moved ? own : wall;
}

}  // namespace friends4::bench
