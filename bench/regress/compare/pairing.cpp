#include "verdict.hpp"

#include <algorithm>
#include <random>
#include <utility>

namespace friends4::bench {
namespace {

struct Benchmark {
  std::string name;
  PairedTest test;
  std::optional<Change> cut_short = {};
  bool unknown = false;  // A line in a program's list that is no benchmark.

  [[nodiscard]] bool is_open() const { return !test.settled() && !cut_short && !unknown; }
};

void run_pair(Benchmark& benchmark, const PairingPlan& plan, std::size_t layout, bool old_first) {
  const auto run = [&](const Sampler& side) {
    return side(benchmark.name, layout, benchmark.test.pairs());
  };
  std::optional<Series> before = old_first ? run(plan.old_side) : std::nullopt;
  const std::optional<Series> after = run(plan.new_side);
  if (!old_first) before = run(plan.old_side);

  benchmark.unknown = !before && !after;
  benchmark.cut_short =
      judge_absence(benchmark.name, before ? &*before : nullptr, after ? &*after : nullptr);
  if (!benchmark.cut_short) benchmark.test.add(layout, *before, *after);
}

}  // namespace

std::vector<Change> compare_in_pairs(const std::vector<std::string>& names,
                                     const PairingPlan& plan) {
  Rules rules = plan.rules;
  rules.risk /= static_cast<double>(names.size());
  std::vector<Benchmark> benchmarks;
  benchmarks.reserve(names.size());
  for (const std::string& name : names)
    benchmarks.push_back({name, PairedTest(name, rules, plan.layouts, plan.burst)});

  std::mt19937 coin(1);  // The order need only be unrelated to the noise.
  bool any_ran = true;
  for (std::size_t visit = 0; std::exchange(any_ran, false); ++visit) {
    // Each sweep of the layouts doubles the pairs, so that it ends in a look,
    // until visits are long.
    const std::size_t doublings = std::clamp<std::size_t>(visit / plan.layouts, 1, 3) - 1;
    const std::size_t burst = plan.burst == 1 ? 1 : plan.burst << doublings;
    for (Benchmark& benchmark : benchmarks) {
      for (std::size_t pair = 0; pair < burst && benchmark.is_open(); ++pair) {
        if (plan.spent() >= 1 && (pair > 0 || benchmark.test.has_interval())) break;
        run_pair(benchmark, plan, visit % plan.layouts, coin() % 2 == 0);
        any_ran = true;
      }
    }
  }

  std::vector<Change> changes;
  for (const Benchmark& benchmark : benchmarks) {
    if (!benchmark.unknown)
      changes.push_back(benchmark.cut_short ? *benchmark.cut_short : benchmark.test.conclude());
  }
  return changes;
}

}  // namespace friends4::bench
