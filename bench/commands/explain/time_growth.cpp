// Finds what surely grew or shrank in the sampled times, and builds their call tree.
#include <algorithm>

#include "core/support/mapped.hpp"
#include "growth.hpp"

namespace friends4::bench {
namespace {

constexpr double noticeable_part = 0.003;

double median_time(const TimeProfile& profile) {
  return median(mapped(profile.batches, &TimeBatch::total));
}

// Estimates how much `time_of` a batch grew, as a fraction of OLD's whole time.
Estimate growth_over_batches(const ProfilePair& pair, auto time_of, double alpha) {
  std::vector<double> growths;
  for (const TimeBatch& before : pair.before.time.batches) {
    const TimeBatch& after = pair.after.time.batches[growths.size()];
    growths.push_back((time_of(after) - time_of(before)) / before.total);
  }
  return trimmed_mean_interval(growths, alpha);
}

double time_in(const std::string& key, const TimeBatch& batch) {
  return batch.parts.contains(key) ? batch.parts.at(key) : 0;
}

double mean_share(const std::string& key, const TimeProfile& profile) {
  return mean(mapped(profile.batches,
                     [&](const TimeBatch& batch) { return time_in(key, batch) / batch.total; }));
}

void add_stacks(FlameNode& root, double FlameNode::*side, const TimeByStack& stacks,
                double old_time) {
  for (const auto& [stack, part] : stacks) {
    FlameNode* node = &root;
    node->*side += part * old_time;
    for (const std::string& function : stack) {
      node = &find_or_add(node->callees, {function}, &FlameNode::name);
      node->*side += part * old_time;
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

// The ordinary comparison is finer than the batches, but it may be missing or use the wall clock.
TimeGrowth whole_growth(const ProfilePair& pair, double alpha) {
  const Change& timing = pair.timing;
  if (timing.change && (!timing.by_wall_clock || !pair.has_times()))
    return {*timing.change, timing.old_cost, timing.new_cost};
  const Estimate change = growth_over_batches(pair, std::mem_fn(&TimeBatch::total), alpha);
  const double old_time = median_time(pair.before.time);
  return {change, old_time, old_time * (1 + change.value)};
}

std::map<std::string, TimeGrowth> growth_by_key(const ProfilePair& pair, Rules rules) {
  if (!pair.has_times()) return {};
  // Each part gets its share of its side's whole time, so that the growths add up to the whole.
  const TimeGrowth whole = whole_growth(pair, rules.alarm_alpha);
  const double old_time = whole.old_nanoseconds;
  std::map<std::string, TimeGrowth> all;
  for (const Profile* side : {&pair.before, &pair.after}) {
    for (const auto& [key, name] : side->time.names) {
      const double old_part = mean_share(key, pair.before.time);
      const double new_part = mean_share(key, pair.after.time) * (1 + whole.growth.value);
      if (std::max(old_part, new_part) >= noticeable_part)
        all[key] = {{new_part - old_part}, old_time * old_part, old_time * new_part};
    }
  }
  // The functions share one alpha, and the lines another.
  const auto lines = std::ranges::count_if(all, [](auto& each) { return is_line(each.first); });
  for (auto& [key, time] : all) {
    const auto rivals = static_cast<double>(is_line(key) ? lines : std::ssize(all) - lines);
    const Estimate seen =
        growth_over_batches(pair, std::bind_front(time_in, key), rules.alarm_alpha / rivals);
    Estimate& growth = time.growth;
    growth = {growth.value, std::min(seen.low, growth.value), std::max(seen.high, growth.value)};
    // A change of just the threshold may be split between two places.
    time.is_sure =
        (growth.low > 0 || growth.high < 0) && std::abs(seen.value) > rules.threshold / 2;
  }
  return all;
}

FlameNode build_flame(const ProfilePair& pair) {
  FlameNode root{pair.benchmark};
  const double old_time = median_time(pair.before.time);
  add_stacks(root, &FlameNode::old_nanoseconds, pair.before.time.stacks, old_time);
  add_stacks(root, &FlameNode::new_nanoseconds, pair.after.time.stacks, old_time);
  prune_and_sort(root, noticeable_part * old_time);
  return root;
}

}  // namespace friends4::bench
