// From sampled times to what surely grew or shrank.
#include <algorithm>
#include <set>

#include "core/support/mapped.hpp"
#include "growth.hpp"

namespace friends4::bench {
namespace {

constexpr double noticeable_part = 0.003;

double time_in(const TimeShares::ByKey& parts, const std::string& key) {
  const auto found = parts.find(key);
  return found == parts.end() ? 0 : found->second;
}

double median_old_time(const std::vector<TimeBatch>& batches) {
  return median(mapped(batches, [](const TimeBatch& batch) { return batch.before.total; }));
}

void add_stack(FlameNode& root, const std::vector<std::string>& stack, double FlameNode::*side,
               double nanoseconds) {
  FlameNode* node = &root;
  node->*side += nanoseconds;
  for (const std::string& function : stack) {
    auto callee = std::ranges::lower_bound(node->callees, function, {}, &FlameNode::name);
    if (callee == node->callees.end() || callee->name != function)
      callee = node->callees.insert(callee, {function});
    node = &*callee;
    node->*side += nanoseconds;
  }
}

void drop_unnoticeable(FlameNode& node, double least_nanoseconds) {
  std::erase_if(node.callees, [&](const FlameNode& callee) {
    return std::max(callee.old_nanoseconds, callee.new_nanoseconds) < least_nanoseconds;
  });
  for (FlameNode& callee : node.callees) drop_unnoticeable(callee, least_nanoseconds);
}

}  // namespace

// The benchmark's own timing is finer, but is missing after few pairs.
TimeGrowth whole_growth(const TimeProfile& profile, double alpha) {
  const Change& timing = profile.timing;
  if (timing.change && (!timing.by_wall_clock || profile.batches.empty()))
    return {*timing.change, timing.old_cost, timing.new_cost};
  const auto change_in = [](const TimeBatch& batch) {
    return batch.after.total / batch.before.total - 1;
  };
  const Estimate change = trimmed_mean_interval(mapped(profile.batches, change_in), alpha);
  const double old_time = median_old_time(profile.batches);
  return {change, old_time, old_time * (1 + change.value)};
}

std::map<std::string, TimeGrowth> grow_time(const TimeProfile& profile,
                                            TimeShares::ByKey TimeShares::*parts, Rules rules) {
  if (profile.batches.empty()) return {};
  std::set<std::string> keys;
  for (const TimeBatch& batch : profile.batches) {
    for (const TimeShares* side : {&batch.before, &batch.after}) {
      for (const auto& [key, nanoseconds] : side->*parts) keys.insert(key);
    }
  }
  // Each has its share of its side's whole time, so that they add up.
  const TimeGrowth whole = whole_growth(profile, rules.alarm_alpha);
  const auto share_of = [&](const std::string& key, TimeShares TimeBatch::*side) {
    return mean(mapped(profile.batches, [&](const TimeBatch& batch) {
      return time_in(batch.*side.*parts, key) / (batch.*side).total;
    }));
  };
  std::map<std::string, TimeGrowth> all;
  for (const std::string& key : keys) {
    const double old_part = share_of(key, &TimeBatch::before);
    const double new_part = share_of(key, &TimeBatch::after) * (1 + whole.growth.value);
    if (std::max(old_part, new_part) < noticeable_part) continue;
    all[key] = {
        {new_part - old_part}, whole.old_nanoseconds * old_part, whole.old_nanoseconds * new_part};
  }
  for (auto& entry : all) {
    const auto growth_in = [&](const TimeBatch& batch) {
      return (time_in(batch.after.*parts, entry.first) -
              time_in(batch.before.*parts, entry.first)) /
             batch.before.total;
    };
    const Estimate seen = trimmed_mean_interval(
        mapped(profile.batches, growth_in), rules.alarm_alpha / static_cast<double>(all.size()));
    Estimate& growth = entry.second.growth;
    growth = {growth.value, std::min(seen.low, growth.value), std::max(seen.high, growth.value)};
    // A change of just the threshold may be split between two places.
    entry.second.is_sure =
        (growth.low > 0 || growth.high < 0) && std::abs(seen.value) > rules.threshold / 2;
  }
  return all;
}

FlameNode build_flame(const std::string& benchmark, const std::vector<TimeBatch>& batches) {
  FlameNode root{benchmark};
  const double old_time = median_old_time(batches);
  for (const TimeBatch& batch : batches) {
    // The machine's speed drifts, so each batch is scaled until its OLD takes the median time.
    const double weight = old_time / batch.before.total / static_cast<double>(batches.size());
    for (const auto& [stack, nanoseconds] : batch.before.stacks)
      add_stack(root, stack, &FlameNode::old_nanoseconds, weight * nanoseconds);
    for (const auto& [stack, nanoseconds] : batch.after.stacks)
      add_stack(root, stack, &FlameNode::new_nanoseconds, weight * nanoseconds);
  }
  drop_unnoticeable(root, noticeable_part * old_time);
  return root;
}

}  // namespace friends4::bench
