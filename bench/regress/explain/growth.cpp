#include "growth.hpp"

#include <algorithm>
#include <cmath>

namespace friends4::bench {
namespace {

using Growths = std::map<std::string, Growth>;

/// Functions or lines, as each half of a profile has them.
struct PartKind {
  std::map<std::string, Profile::Part> Profile::*counted;
  TimeShares::ByKey TimeShares::*sampled;
};

void add_counts(Growths& growths, const ProfilePair& pair, PartKind kind) {
  const double old_cost = std::max(pair.before.total.cost(), 1.0);
  for (const auto& [key, part] : pair.before.*kind.counted)
    growths[key] = {key, part.name, part.counts};
  for (const auto& [key, part] : pair.after.*kind.counted) {
    Growth& growth = growths[key];
    growth = {key, part.name, growth.before, part.counts};
  }
  for (auto& [key, growth] : growths)
    growth.share = (growth.after.cost() - growth.before.cost()) / old_cost;
}

void add_time(Growths& growths, const ProfilePair& pair, PartKind kind, Rules rules) {
  for (const auto& [key, time] : grow_time(pair.time.batches, kind.sampled, rules))
    growths.emplace(key, Growth{key, pair.time.names.at(key)}).first->second.time = time;
}

std::vector<Growth> largest_first(const Growths& growths, double old_cost) {
  // Memory is freed at a closing brace, which says little. So the line that allocates it comes
  // first.
  const double share_of_allocation = 100 / std::max(old_cost, 1.0);
  const auto rank = [&](const Growth& each) {
    if (each.time_grew()) return std::pair(true, each.time->growth.value);
    return std::pair(false, each.share + share_of_allocation *
                                             (each.after.allocations - each.before.allocations));
  };
  std::vector<Growth> all;
  for (const auto& [key, growth] : growths) all.push_back(growth);
  std::ranges::stable_sort(all, std::greater(), rank);
  return all;
}

std::vector<Growth> grow(const ProfilePair& pair, bool counts_changed, PartKind kind, Rules rules) {
  Growths growths;
  add_counts(growths, pair, kind);
  add_time(growths, pair, kind, rules);
  std::erase_if(growths, [&](const auto& entry) {
    return !entry.second.time_grew() && (!counts_changed || entry.second.share == 0);
  });
  return largest_first(growths, pair.before.total.cost());
}

void add_weighted(TimeGrowth& sum, const TimeGrowth& part, double weight) {
  sum.growth = {sum.growth.value + weight * part.growth.value,
                sum.growth.low + weight * part.growth.low,
                sum.growth.high + weight * part.growth.high};
  sum.old_nanoseconds += weight * part.old_nanoseconds;
  sum.new_nanoseconds += weight * part.new_nanoseconds;
  sum.is_sure |= part.is_sure;
}

std::vector<Growth> mean_over(const std::vector<BenchmarkGrowth>& benchmarks,
                              std::vector<Growth> BenchmarkGrowth::*parts, double old_cost) {
  const double weight = 1 / static_cast<double>(benchmarks.size());
  Growths means;
  for (const BenchmarkGrowth& benchmark : benchmarks) {
    for (const Growth& growth : benchmark.*parts) {
      Growth& sum = means.emplace(growth.key, Growth{growth.key, growth.name}).first->second;
      sum.before.add(growth.before, weight);
      sum.after.add(growth.after, weight);
      sum.share += weight * growth.share;
      if (growth.time)
        add_weighted(sum.time ? *sum.time : sum.time.emplace(), *growth.time, weight);
    }
  }
  return largest_first(means, old_cost);
}

}  // namespace

bool BenchmarkGrowth::counts_changed() const {
  if (!counts) return false;
  const auto& [before, after] = *counts;
  return std::abs(after.instructions - before.instructions) > 0.002 * before.instructions ||
         std::abs(after.cost() - before.cost()) > 0.01 * before.cost();
}

Explanation find_growth(const std::vector<ProfilePair>& pairs, double threshold) {
  Explanation explanation;
  if (pairs.empty()) return explanation;
  const Rules rules{threshold, comparison_risk / static_cast<double>(pairs.size())};
  for (const ProfilePair& pair : pairs) {
    BenchmarkGrowth benchmark{.name = pair.benchmark, .timing = pair.time.timing};
    if (pair.has_counts()) benchmark.counts = {pair.before.total, pair.after.total};
    benchmark.functions = grow(pair, benchmark.counts_changed(),
                               {&Profile::functions, &TimeShares::functions}, rules);
    benchmark.lines =
        grow(pair, benchmark.counts_changed(), {&Profile::lines, &TimeShares::lines}, rules);
    if (pair.time.batches.size() >= fewest_batches)
      benchmark.flame = build_flame(pair.benchmark, pair.time.batches);
    explanation.benchmarks.push_back(benchmark);
  }
  const double old_cost = pairs.front().before.total.cost();
  explanation.functions = mean_over(explanation.benchmarks, &BenchmarkGrowth::functions, old_cost);
  explanation.lines = mean_over(explanation.benchmarks, &BenchmarkGrowth::lines, old_cost);
  return explanation;
}

}  // namespace friends4::bench
