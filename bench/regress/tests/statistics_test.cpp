// The statistics, on seeded simulated timings.
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "bench/regress/compare/pairing.hpp"
#include "bench/regress/project/bracket.hpp"
#include "bench/report/figures.hpp"

namespace friends4::bench {
namespace {

using testing::HasSubstr;

struct World {
  double slowdown = 0;
  double layout_luck = 0;  // How far a link layout moves a side's time.
  std::size_t layouts = 1;
  int benchmarks = 1;
  int runs = 400;
  bool may_overrun = false;
};

// Timings that are skewed, have outliers, drift by 30%, and favour whoever runs second.
class NoisyMachine {
 public:
  explicit NoisyMachine(unsigned seed) : random_(seed) {}

  static constexpr double run_seconds = 0.005;

  std::vector<Change> compare(const World& world) {
    const auto luck_of_side = [&] {
      std::vector<double> luck;
      while (luck.size() < world.layouts)
        luck.push_back(1 + world.layout_luck * (uniform() + uniform() + uniform() - 1.5));
      return luck;
    };
    const std::vector<double> old_luck = luck_of_side();
    const std::vector<double> new_luck = luck_of_side();
    std::size_t layout = 0;
    const auto take_pair = [&](const std::string& name, bool old_first) {
      const double first = time();
      const double second = time();
      return Pair{
          Series{name, {old_luck[layout] * (old_first ? first : second)}},
          Series{name, {(1 + world.slowdown) * new_luck[layout] * (old_first ? second : first)}},
          2 * run_seconds};
    };
    std::vector<std::string> names;
    while (std::ssize(names) < world.benchmarks) names.push_back(std::to_string(names.size()));
    PairingPlan plan{.begin_visit = [&](std::size_t next) { layout = next; },
                     .take_pair = take_pair,
                     .rules_for =
                         [&](const std::string& /*name*/) {
                           return Rules{.risk = comparison_risk / world.benchmarks};
                         },
                     .now = [&] { return runs_ * run_seconds; },
                     .seconds = world.runs * run_seconds,
                     .layouts = world.layouts};
    if (world.may_overrun) plan.announce_overtime = [&](double seconds) { overtime_ = seconds; };
    return compare_in_pairs(names, plan);
  }

  [[nodiscard]] int runs() const { return runs_; }
  [[nodiscard]] double overtime() const { return overtime_; }

 private:
  double uniform() { return (static_cast<double>(random_()) + 0.5) / 4294967296.0; }

  double time() {
    const double drift = 1 + 0.3 * std::sin(++runs_ / 40.0);
    const double skew = 1 - 0.02 * std::log(uniform());
    const double outlier = uniform() < 0.05 ? 1 + 3 * uniform() : 1;
    return 100 * drift * skew * outlier * (runs_ % 2 == 0 ? 0.99 : 1);
  }

  std::mt19937 random_;
  int runs_ = 0;
  double overtime_ = 0;
};

// In how many of 200 trials any benchmark gets one of the verdicts.
int trials_with(const std::vector<Verdict>& verdicts, const World& world) {
  int count = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    const std::vector<Change> changes = NoisyMachine(seed).compare(world);
    const auto counts = [&](const Change& each) {
      return std::ranges::count(verdicts, each.verdict) != 0;
    };
    count += std::ranges::any_of(changes, counts) ? 1 : 0;
  }
  return count;
}

const std::vector alarms{Verdict::slower, Verdict::faster};

TEST(PairedTest, RaisesFewFalseAlarmsThoughItStopsEarly) {
  EXPECT_LE(trials_with(alarms, {}), 2);
  EXPECT_GE(trials_with({Verdict::same}, {}), 190);
}

TEST(PairedTest, RaisesFewFalseAlarmsAmongManyBenchmarksWithLittleTime) {
  EXPECT_LE(trials_with(alarms, {.benchmarks = 20, .runs = 600}), 2);
}

TEST(PairedTest, FindsThreePercent) {
  EXPECT_GE(trials_with({Verdict::slower}, {.slowdown = 0.03}), 190);
  EXPECT_GE(trials_with({Verdict::faster}, {.slowdown = -0.03}), 190);
}

TEST(PairedTest, ItsIntervalHoldsTheTruth) {
  int misses = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    const Estimate change = NoisyMachine(seed).compare({.slowdown = 0.03})[0].change.value();
    misses += change.low > 0.03 || change.high < 0.03 ? 1 : 0;
  }
  EXPECT_LE(misses, 3);
}

TEST(PairedTest, ManyLayoutsCancelTheLuckThatFoolsOne) {
  EXPECT_GE(trials_with(alarms, {.layout_luck = 0.06, .layouts = 1}), 50);
  EXPECT_LE(trials_with(alarms, {.layout_luck = 0.06, .layouts = 16}), 2);
  EXPECT_GE(trials_with({Verdict::slower}, {.slowdown = 0.10, .layout_luck = 0.06, .layouts = 16}),
            190);
}

TEST(PairedTest, StopsEarlyOnALargeChange) {
  EXPECT_LE(NoisyMachine(1).compare({.slowdown = 1})[0].pairs, 32U);
}

TEST(PairedTest, SaysWhatWouldSettleIt) {
  const Change change = NoisyMachine(1).compare({.runs = 24})[0];
  EXPECT_EQ(change.verdict, Verdict::unsure);
  EXPECT_THAT(change.remark, HasSubstr("--seconds"));
}

TEST(PairedTest, WithoutAFirmLimitItAnnouncesAndTakesEnoughPairsForAnInterval) {
  for (const std::size_t layouts : {1, 16}) {
    NoisyMachine machine(1);
    const Change change =
        machine.compare({.slowdown = 9, .layouts = layouts, .runs = 1, .may_overrun = true})[0];
    EXPECT_NEAR(machine.overtime(), (machine.runs() - 2) * NoisyMachine::run_seconds, 1e-9);
    EXPECT_EQ(change.verdict, Verdict::slower);
    EXPECT_DOUBLE_EQ(change.new_cost / change.old_cost, 1 + change.change->value);
  }
}

TEST(PairedTest, WithinAFirmLimitSomeGetAVerdictAndTheRestAreNotMeasured) {
  NoisyMachine machine(1);
  const std::vector<Change> changes =
      machine.compare({.slowdown = 9, .benchmarks = 100, .runs = 1000});
  EXPECT_LE(machine.runs(), 1002);
  EXPECT_GE(std::ranges::count(changes, Verdict::slower, &Change::verdict), 20);
  EXPECT_EQ(changes.back().remark, not_measured);
}

TEST(PairedTest, TellsTheNoiseFromTheLuckOfLayouts) {
  const Change change =
      NoisyMachine(1).compare({.layout_luck = 0.1, .layouts = 16, .runs = 1000})[0];
  EXPECT_NEAR(change.noise, 0.025, 0.01);
  EXPECT_NEAR(change.layout_spread, 0.07, 0.03);
}

TEST(Intervals, MatchTheExampleInTheManual) {
  const Estimate change = median_interval(
      {-1.2, 1.1, 1.9, 2.2, 2.4, 2.6, 2.8, 2.9, 3.1, 3.2, 3.4, 3.6, 3.9, 4.3, 5.0, 31.0}, 0.0025);
  EXPECT_DOUBLE_EQ(change.value, 3.0);
  EXPECT_EQ(change.low, 1.1);
  EXPECT_EQ(change.high, 5.0);
}

TEST(Intervals, MatchThePublishedTables) {
  // For 20 values at 95%, the 6th and the 15th. Student's t for 2 degrees at 95% is 4.303.
  std::vector<double> values;
  while (values.size() < 20) values.push_back(static_cast<double>(values.size() + 1));
  EXPECT_EQ(median_interval(values, 0.05).low, 6);
  EXPECT_EQ(median_interval(values, 0.05).high, 15);
  EXPECT_TRUE(std::isinf(median_interval({1, 2, 3, 4, 5}, 0.05).high));
  EXPECT_NEAR(difference_interval({0, 1, 2}, {0, 1, 2}, 0.05).high, 4.303, 0.001);
  EXPECT_NEAR(trimmed_mean_interval({1, 2, 3}, 0.05).high, 2 + 4.303 / std::sqrt(3), 0.001);
}

TEST(Text, DurationsHaveThreeDigits) {
  EXPECT_EQ(duration_text(28.14), "28.1 ns");
  EXPECT_EQ(duration_text(0.00123), "0.00123 ns");
  EXPECT_EQ(duration_text(999.7), "1.00 us");
  EXPECT_EQ(duration_text(3.2e9), "3.20 s");
}

// 'g' is good, 'b' is bad, and '?' does not build.
std::pair<std::size_t, std::size_t> bisect_history(std::string_view history) {
  const Bracket found = bisect({0, history.size() - 1}, [&](std::size_t index) {
    return history[index] == 'g'   ? Judgement::good
           : history[index] == 'b' ? Judgement::bad
                                   : Judgement::unknown;
  });
  return {found.good, found.bad};
}

TEST(Bisection, StepsOverCommitsThatItCannotJudge) {
  EXPECT_THAT(bisect_history("gb"), testing::Pair(0, 1));
  EXPECT_THAT(bisect_history("gbb???bbb"), testing::Pair(0, 1));
  EXPECT_THAT(bisect_history("ggg??gggb"), testing::Pair(7, 8));
}

TEST(Bisection, EndsWithARangeWhereTheChangeIsAmongThem) {
  EXPECT_THAT(bisect_history("gg??bbbb"), testing::Pair(1, 4));
}

}  // namespace
}  // namespace friends4::bench
