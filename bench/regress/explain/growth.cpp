#include "growth.hpp"

#include <algorithm>
#include <cmath>

namespace friends4::bench {
namespace {

using Parts = std::map<std::string, Profile::Part>;

std::vector<Growth> grow(const std::vector<ProfilePair>& pairs, Parts Profile::*parts) {
  const double weight = 1 / static_cast<double>(pairs.size());
  std::map<std::string, Growth> by_key;
  for (const ProfilePair& pair : pairs) {
    const double scale = weight / std::max(pair.before.total.cost(), 1.0);
    for (const auto& [key, part] : pair.before.*parts) {
      Growth& growth = by_key.emplace(key, Growth{key, part.name}).first->second;
      growth.before.add(part.counts, weight);
      growth.share -= scale * part.counts.cost();
    }
    for (const auto& [key, part] : pair.after.*parts) {
      Growth& growth = by_key[key];
      growth.key = key;
      growth.name = part.name;
      growth.after.add(part.counts, weight);
      growth.share += scale * part.counts.cost();
    }
  }
  std::vector<Growth> all;
  all.reserve(by_key.size());
  for (const auto& entry : by_key) all.push_back(entry.second);
  // Memory is freed at a closing brace, which says little.
  // So the line that allocates it comes first.
  const double allocation = 100 / std::max(pairs.front().before.total.cost(), 1.0);
  std::ranges::stable_sort(all, std::greater(), [&](const Growth& each) {
    return each.share + allocation * (each.after.allocations - each.before.allocations);
  });
  return all;
}

}  // namespace

bool BenchmarkCounts::unchanged() const {
  return std::abs(after.instructions - before.instructions) <= 0.002 * before.instructions &&
         std::abs(after.cost() - before.cost()) <= 0.01 * before.cost();
}

Explanation find_growth(const std::vector<ProfilePair>& pairs) {
  Explanation explanation{.benchmarks = {},
                          .functions = grow(pairs, &Profile::functions),
                          .lines = grow(pairs, &Profile::lines)};
  for (const ProfilePair& pair : pairs)
    explanation.benchmarks.push_back({pair.benchmark, pair.before.total, pair.after.total,
                                      grow({pair}, &Profile::functions),
                                      grow({pair}, &Profile::lines)});
  return explanation;
}

}  // namespace friends4::bench
