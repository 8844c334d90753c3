// What the sampled times show: what surely grew or shrank, the call tree, and the steps' shares.
#include <algorithm>

#include "core/project/pattern.hpp"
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
      auto callee = std::ranges::lower_bound(node->callees, function, {}, &FlameNode::name);
      if (callee == node->callees.end() || callee->name != function)
        callee = node->callees.insert(callee, {function});
      node = &*callee;
      node->*side += part * old_time;
    }
  }
}

void drop_unnoticeable(FlameNode& node, double least_nanoseconds) {
  std::erase_if(node.callees, [&](const FlameNode& callee) {
    return std::max(callee.old_nanoseconds, callee.new_nanoseconds) < least_nanoseconds;
  });
  for (FlameNode& callee : node.callees) drop_unnoticeable(callee, least_nanoseconds);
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
  drop_unnoticeable(root, noticeable_part * old_time);
  return root;
}

StepShares time_by_step(const TimeProfile& profile, const std::vector<NamedStep>& steps) {
  StepShares shares;
  std::map<std::string, std::size_t> step_of;
  for (const NamedStep& step : steps) {
    const Pattern pattern(step.pattern);
    for (const auto& [stack, time] : profile.stacks) {
      for (const std::string& function : stack) {
        if (pattern.selects({function})) step_of.emplace(function, shares.size());
      }
    }
    shares.emplace_back(step.name, 0);
  }
  for (const auto& [stack, time] : profile.stacks) {
    const auto named = std::find_if(stack.rbegin(), stack.rend(),
                                    [&](const auto& each) { return step_of.contains(each); });
    if (named != stack.rend()) shares[step_of[*named]].second += time;
  }
  return shares;
}

}  // namespace friends4::bench
