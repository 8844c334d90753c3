#include "verdict.hpp"

#include <random>

namespace friends4::bench {
namespace {

struct Benchmark {
  std::string name;
  PairedTest test;
  std::optional<Change> cut_short = {};
  bool unknown = false;  // A line in a program's list that is no benchmark.

  [[nodiscard]] bool is_open() const { return !test.settled() && !cut_short && !unknown; }
};

double time_of(const Series& series) {
  return series.times.empty() ? series.aggregates->mean : median(series.times);
}

void run_pair(Benchmark& benchmark, const PairingPlan& plan, bool old_first) {
  const std::size_t layout = benchmark.test.next_layout();
  std::optional<Series> before;
  if (old_first) before = plan.old_side(benchmark.name, layout);
  const std::optional<Series> after = plan.new_side(benchmark.name, layout);
  if (!old_first) before = plan.old_side(benchmark.name, layout);

  benchmark.unknown = !before && !after;
  benchmark.cut_short =
      judge_absence(benchmark.name, before ? &*before : nullptr, after ? &*after : nullptr);
  if (!benchmark.cut_short) benchmark.test.add(time_of(*before), time_of(*after));
}

}  // namespace

std::vector<Change> compare_in_pairs(const std::vector<std::string>& names,
                                     const PairingPlan& plan) {
  const Rules rules{plan.threshold, comparison_risk / static_cast<double>(names.size())};
  std::vector<Benchmark> benchmarks;
  benchmarks.reserve(names.size());
  for (const std::string& name : names)
    benchmarks.push_back({name, PairedTest(name, rules, plan.layouts)});

  std::mt19937 coin(1);  // The order need only be unrelated to the noise.
  for (bool first = true, any_ran = true; any_ran; first = false) {
    any_ran = false;
    for (Benchmark& benchmark : benchmarks) {
      if (!benchmark.is_open() || (plan.spent() >= 1 && !first)) continue;
      run_pair(benchmark, plan, coin() % 2 == 0);
      any_ran = true;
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
