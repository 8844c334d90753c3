// The statistics, on seeded simulated timings.
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "bench/measure/pairing.hpp"
#include "bench/stats/figures.hpp"
#include "core/project/bracket.hpp"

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
  double late_slowdown = 0;  // On top, in whole runs only.
  double whole_noise = 0.01;
  double slow_starts = 0;  // The part of NEW's starts that are five times slower.
  bool old_has_slow_starts = false;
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
    Costs start{1, 1};
    const auto begin_visit = [&](std::size_t next) {
      layout = next;
      if (world.slow_starts == 0) return;
      const auto luck = [&] { return uniform() < world.slow_starts ? 5.0 : 1.0; };
      start = {world.old_has_slow_starts ? luck() : 1, luck()};
    };
    const auto take_whole_runs = [&](const std::vector<std::string>& names) {
      runs_ += 2;
      begin_visit(random_() % world.layouts);
      const double noise = 1 + 2 * world.whole_noise * (uniform() + uniform() + uniform() - 1.5);
      const double change = (1 + world.slowdown) * (1 + world.late_slowdown) * noise;
      return std::vector{
          Pair{.before = Series{names[0], {250 * start.before * old_luck[layout]}},
               .after = Series{names[0], {250 * start.after * new_luck[layout] * change}},
               .seconds = 2 * run_seconds,
               .shared_core = true}};
    };
    const auto take_pair = [&](const std::string& name, bool old_first) {
      const double first = time();
      const double second = time();
      return Pair{Series{name, {start.before * old_luck[layout] * (old_first ? first : second)}},
                  Series{name,
                         {start.after * (1 + world.slowdown) * new_luck[layout] *
                          (old_first ? second : first)}},
                  2 * run_seconds};
    };
    std::vector<std::string> names;
    while (std::ssize(names) < world.benchmarks) names.push_back(std::to_string(names.size()));
    PairingPlan plan{.take_pair = take_pair,
                     .take_whole_runs = take_whole_runs,
                     .rules_for =
                         [&](const std::string& /*name*/) {
                           return Rules{.risk = comparison_risk / world.benchmarks};
                         },
                     .timetable = {.begin_visit = begin_visit,
                                   .now = [&] { return runs_ * run_seconds; },
                                   .seconds = world.runs * run_seconds,
                                   .layouts = world.layouts}};
    if (world.may_overrun)
      plan.timetable.announce_overtime = [&](double seconds) { overtime_ = seconds; };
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
        machine.compare({.slowdown = 3, .layouts = layouts, .runs = 1, .may_overrun = true})[0];
    EXPECT_GE(machine.overtime(), (machine.runs() - 2) * NoisyMachine::run_seconds);
    EXPECT_EQ(change.verdict, Verdict::slower);
    EXPECT_DOUBLE_EQ(change.new_cost / change.old_cost, 1 + change.change->value);
  }
}

TEST(PairedTest, WithinAFirmLimitSomeGetAVerdictAndTheRestAreNotMeasured) {
  NoisyMachine machine(1);
  const std::vector<Change> changes =
      machine.compare({.slowdown = 0.5, .benchmarks = 100, .runs = 1000});
  EXPECT_LE(machine.runs(), 1002);
  EXPECT_GE(std::ranges::count(changes, Verdict::slower, &Change::verdict), 20);
  EXPECT_EQ(changes.back().gap, Gap::out_of_time);
}

TEST(PairedTest, TellsTheNoiseFromTheLuckOfLayouts) {
  const Change change =
      NoisyMachine(1).compare({.layout_luck = 0.1, .layouts = 16, .runs = 1000})[0];
  EXPECT_NEAR(change.noise, 0.025, 0.01);
  EXPECT_NEAR(change.layout_spread, 0.07, 0.03);
}

TEST(WholeRuns, DecideALateSlowdownAndSaySo) {
  EXPECT_EQ(trials_with({Verdict::slower}, {.late_slowdown = 1}), 200);
  const Change change = NoisyMachine(1).compare({.late_slowdown = 1})[0];
  EXPECT_NEAR(change.change->value, 1, 0.05);
  EXPECT_EQ(change.shown_by, "shows only in a long run");
}

TEST(WholeRuns, FindARareCostOfTenPercent) {
  EXPECT_GE(trials_with({Verdict::slower}, {.late_slowdown = 0.1}), 190);
  EXPECT_EQ(trials_with({Verdict::same}, {.late_slowdown = 0.1}), 0);
}

TEST(WholeRuns, ClearASlowdownThatOnlyTheStartOfTheLoopHas) {
  EXPECT_EQ(trials_with({Verdict::slower}, {.slowdown = 1, .late_slowdown = -0.5}), 0);
}

TEST(WholeRuns, GiveTheTimesThatAreShownAndABoundOnWhatTheyMissed) {
  const Change change = NoisyMachine(1).compare({})[0];
  EXPECT_EQ(change.verdict, Verdict::same);
  EXPECT_EQ(change.old_cost, 250);
  EXPECT_THAT(change.late_bound, testing::AllOf(testing::Gt(0), testing::Le(0.1)));
}

TEST(WholeRuns, ThatAreNoisyRaiseFewFalseAlarms) {
  EXPECT_LE(trials_with(alarms, {.whole_noise = 0.05}), 4);
  EXPECT_LE(trials_with(alarms, {.whole_noise = 0.22}), 4);
}

TEST(WholeRuns, AreNeededToPass) {
  Evidence evidence("a", {}, 1);
  while (evidence.wants_pairs()) {
    evidence.add_short(0, {1, 1}, true);
    evidence.end_visit();
  }
  EXPECT_EQ(evidence.conclude().verdict, Verdict::unsure);
  EXPECT_EQ(evidence.conclude().gap, Gap::out_of_time);
  evidence.add_whole({1, 1}, true);
  EXPECT_EQ(evidence.conclude().verdict, Verdict::same);
}

TEST(SlowStarts, AreNeverTheSameAndAreNoAlarmOnBothSides) {
  EXPECT_EQ(trials_with({Verdict::same}, {.layouts = 128, .slow_starts = 0.25}), 0);
  EXPECT_GE(trials_with({Verdict::slower}, {.layouts = 128, .runs = 1000, .slow_starts = 0.25}),
            190);
  EXPECT_LE(trials_with({Verdict::slower},
                        {.layouts = 128, .slow_starts = 0.25, .old_has_slow_starts = true}),
            2);
}

// The first benchmark is a million times slower in NEW, where a pair then takes a second.
TEST(Schedule, AHugeSlowdownIsAVerdictAndLeavesTheOthersTheirTime) {
  double now = 0;
  std::vector<std::string> order;
  const auto take = [&](const std::string& name, bool /*old_first*/) {
    order.push_back(name);
    const bool is_huge = name == "huge";
    const double seconds = is_huge ? 1 : 0.001;
    now += seconds;
    return Pair{Series{name, {1e3}}, Series{name, {is_huge ? 1e9 : 1e3}}, seconds};
  };
  const std::vector<Change> changes = compare_in_pairs(
      {"huge", "a", "b"},
      {.take_pair = take,
       .take_whole_runs = [&](const auto& names) { return std::vector{take(names[0], true)}; },
       .rules_for = [](const std::string& /*name*/) { return Rules(); },
       .timetable = {.begin_visit = [](std::size_t /*layout*/) {},
                     .now = [&] { return now; },
                     .seconds = 7,
                     .layouts = 128}});
  EXPECT_THAT(std::vector(order.begin(), order.begin() + 3),
              testing::ElementsAre("huge", "a", "b"));
  EXPECT_EQ(changes[0].verdict, Verdict::slower);
  EXPECT_EQ(changes[1].verdict, Verdict::same);
  EXPECT_EQ(changes[2].verdict, Verdict::same);
}

// As the command line ends on an error.
int status_or_2(const std::vector<Change>& changes, bool strict) {
  try {
    return exit_status(changes, strict);
  } catch (const std::runtime_error&) {
    return 2;
  }
}

TEST(Gate, FailsClosed) {
  const Change same{"", Verdict::same, Estimate{}};
  const Change slower{"", Verdict::slower, Estimate{}};
  const Change unsure{"", Verdict::unsure, Estimate{}};
  const Change skipped{.name = "", .gap = Gap::fails_in_both};
  const Change mended{.name = "", .gap = Gap::fails_in_old};
  const Change unbuilt{.name = "", .verdict = Verdict::same, .gap = Gap::does_not_build};
  struct Case {
    const char* what;
    std::vector<Change> changes;
    int status;
    int strict_status;
  };
  for (const Case& each : std::vector<Case>{
           {"all is well", {same, {"", Verdict::faster}}, 0, 0},
           {"an empty shard", {}, 0, 0},
           {"added and removed", {same, {"", Verdict::added}, {"", Verdict::removed}}, 0, 0},
           {"slower", {same, slower}, 1, 1},
           {"failed", {same, {"", Verdict::failed}}, 1, 1},
           {"unsure", {same, unsure}, 0, 1},
           {"left out by --seconds", {not_measured("")}, 0, 1},
           {"mended", {mended}, 0, 1},
           {"one skips on both sides", {same, skipped}, 0, 1},
           {"all skip on both sides", {skipped, skipped}, 2, 2},
           {"all that both sides have skip", {skipped, {"", Verdict::added}}, 2, 2},
           {"the last commit does not build", {unbuilt}, 2, 2},
           {"and the one before is slower", {unbuilt, slower}, 1, 1}}) {
    EXPECT_EQ(status_or_2(each.changes, false), each.status) << each.what;
    EXPECT_EQ(status_or_2(each.changes, true), each.strict_status) << each.what;
  }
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
