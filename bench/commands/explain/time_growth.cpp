#include <algorithm>

#include "core/support/mapped.hpp"
#include "growth.hpp"

namespace friends4::bench {
namespace {

constexpr double noticeable_share = 0.003;  // Of OLD's whole time.

double median_time(const TimeProfile& profile) {
  return median(mapped(profile.batches, &TimeBatch::total));
}

// Estimates the growth of `time_of(batch)` from OLD to NEW, as a fraction of OLD's whole time.
Estimate growth_over_batches(const ProfilePair& pair, auto time_of, double alpha) {
  std::vector<double> growths;
  for (std::size_t index = 0; const TimeBatch& before : pair.before.time.batches) {
    const TimeBatch& after = pair.after.time.batches[index++];
    growths.push_back((time_of(after) - time_of(before)) / before.total);
  }
  return trimmed_mean_interval(growths, alpha);
}

double time_in(const std::string& key, const TimeBatch& batch) {
  return batch.by_key.contains(key) ? batch.by_key.at(key) : 0;
}

double mean_share(const std::string& key, const TimeProfile& profile) {
  return mean(mapped(profile.batches,
                     [&](const TimeBatch& batch) { return time_in(key, batch) / batch.total; }));
}

// Adds one side's stacks to the call tree. Each stack's time goes to every node on its path.
void add_to_tree(FlameNode& root, double FlameNode::*side, const TimeByStack& stacks,
                 double old_time) {
  for (const auto& [stack, share] : stacks) {
    FlameNode* node = &root;
    node->*side += share * old_time;
    for (const std::string& function : stack) {
      node = &find_or_add(node->callees, {function}, &FlameNode::name);
      node->*side += share * old_time;
    }
  }
}

void prune_and_sort(FlameNode& node, double least_nanoseconds) {
  std::erase_if(node.callees, [&](const FlameNode& callee) {
    return std::max(callee.old_nanoseconds, callee.new_nanoseconds) < least_nanoseconds;
  });
  std::ranges::sort(node.callees, {}, &FlameNode::name);
  for (FlameNode& callee : node.callees) prune_and_sort(callee, least_nanoseconds);
}

}  // namespace

// `pair.timing` is more precise than the batches, so it is used unless it is missing or wall time.
TimeGrowth whole_growth(const ProfilePair& pair, double alpha) {
  const Change& timing = pair.timing;
  if (timing.estimate && (!timing.by_wall_clock || !pair.has_times()))
    return {*timing.estimate, timing.old_cost, timing.new_cost};
  const Estimate change = growth_over_batches(pair, std::mem_fn(&TimeBatch::total), alpha);
  const double old_time = median_time(pair.before.time);
  return {change, old_time, old_time * (1 + change.value)};
}

std::map<std::string, TimeGrowth> growth_by_key(const ProfilePair& pair, Rules rules) {
  if (!pair.has_times()) return {};
  // A growth is the change in the code's share of the time, so the growths add up to the whole.
  const TimeGrowth whole = whole_growth(pair, rules.alarm_alpha);
  const double old_time = whole.old_nanoseconds;
  std::map<std::string, TimeGrowth> all;
  for (const Profile* side : {&pair.before, &pair.after}) {
    for (const auto& [key, name] : side->time.names) {
      const double old_share = mean_share(key, pair.before.time);
      const double new_share = mean_share(key, pair.after.time) * (1 + whole.growth.value);
      if (std::max(old_share, new_share) >= noticeable_share)
        all[key] = {{new_share - old_share}, old_time * old_share, old_time * new_share};
    }
  }
  // The intervals come from the batches. Alpha is divided among the functions (Bonferroni), and
  // separately among the lines.
  const auto lines = std::ranges::count_if(all, [](auto& each) { return is_line(each.first); });
  for (auto& [key, time] : all) {
    const auto tests = static_cast<double>(is_line(key) ? lines : std::ssize(all) - lines);
    const Estimate sampled =
        growth_over_batches(pair, std::bind_front(time_in, key), rules.alarm_alpha / tests);
    Estimate& growth = time.growth;
    growth.low = std::min(sampled.low, growth.value);  // The interval must contain the estimate.
    growth.high = std::max(sampled.high, growth.value);
    // Half the threshold is enough, since a change may be split between two places.
    const bool is_large = std::abs(sampled.value) > rules.threshold / 2;
    time.is_sure = is_large && (growth.low > 0 || growth.high < 0);
  }
  return all;
}

FlameNode build_flame(const ProfilePair& pair) {
  FlameNode root{pair.benchmark};
  const double old_time = median_time(pair.before.time);
  add_to_tree(root, &FlameNode::old_nanoseconds, pair.before.time.stacks, old_time);
  add_to_tree(root, &FlameNode::new_nanoseconds, pair.after.time.stacks, old_time);
  prune_and_sort(root, noticeable_share * old_time);
  return root;
}

}  // namespace friends4::bench
