// From sampled times to what surely grew.
#include <algorithm>
#include <set>

#include "bench/report/mapped.hpp"
#include "growth.hpp"

namespace friends4::bench {
namespace {

constexpr double noticeable_part = 0.003;

double time_in(const TimeShares::ByKey& parts, const std::string& key) {
  const auto found = parts.find(key);
  return found == parts.end() ? 0 : found->second;
}

// Each batch counts against its own OLD, since the machine's speed drifts from one to the next.
double usual_old_time(const std::vector<TimeBatch>& batches) {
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

std::map<std::string, TimeGrowth> grow_time(const std::vector<TimeBatch>& batches,
                                            TimeShares::ByKey TimeShares::*parts, Rules rules) {
  if (batches.size() < fewest_batches) return {};
  std::set<std::string> keys;
  for (const TimeBatch& batch : batches) {
    for (const TimeShares* side : {&batch.before, &batch.after}) {
      for (const auto& [key, nanoseconds] : side->*parts) keys.insert(key);
    }
  }
  const double old_time = usual_old_time(batches);
  std::map<std::string, TimeGrowth> all;
  std::map<std::string, std::vector<double>> growths;
  for (const std::string& key : keys) {
    std::vector<double> old_parts;
    std::vector<double> new_parts;
    std::vector<double> differences;
    for (const TimeBatch& batch : batches) {
      old_parts.push_back(time_in(batch.before.*parts, key) / batch.before.total);
      new_parts.push_back(time_in(batch.after.*parts, key) / batch.before.total);
      differences.push_back(new_parts.back() - old_parts.back());
    }
    if (std::max(mean(old_parts), mean(new_parts)) < noticeable_part) continue;
    all[key] = {.growth = {},
                .old_nanoseconds = old_time * mean(old_parts),
                .new_nanoseconds = old_time * mean(new_parts)};
    growths[key] = differences;
  }
  for (auto& [key, each] : all) {
    each.growth = trimmed_mean_interval(growths[key], rules.risk / static_cast<double>(all.size()));
    // A regression of just the threshold may be split between two places.
    each.is_sure = each.growth.low > 0 && each.growth.value > rules.threshold / 2;
  }
  return all;
}

FlameNode build_flame(const std::string& benchmark, const std::vector<TimeBatch>& batches) {
  FlameNode root{benchmark};
  const double old_time = usual_old_time(batches);
  for (const TimeBatch& batch : batches) {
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
