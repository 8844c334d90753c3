// The real engine on simulated timings. docs/measuring.md gives the rates that these tests print.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "bench/measure/change.hpp"
#include "bench/measure/schedule.hpp"
#include "simulated_machine.hpp"

namespace friends4::bench {
namespace {

struct Simulation {
  std::vector<Change> changes;
  double seconds = 0;

  [[nodiscard]] bool any_is(Verdict verdict) const {
    return std::ranges::count(changes, verdict, &Change::verdict) > 0;
  }
  [[nodiscard]] bool passes() const {
    return !any_is(Verdict::slower) && std::ranges::none_of(changes, &Change::blocks_gate);
  }
};

Simulation simulate(const std::vector<Truth>& truths, unsigned seed = 1, double seconds = 0) {
  std::vector<Case> cases;
  while (cases.size() < truths.size()) {
    const std::string name = std::to_string(cases.size());
    cases.push_back({.parts = {name},
                     .contenders = {{.name = "OLD", .benchmark = name, .side = 0},
                                    {.name = "NEW", .benchmark = name, .side = 1}},
                     .first_is_reference = true});
  }
  const Settings settings{.seconds = seconds};
  settings.set_rules(cases);
  SimulatedMachine machine(truths, seed);
  const Budget budget = budget_for(mapped(cases, &Case::name), settings);
  observe_until_settled(addresses_of<Case>(cases), machine, settings, budget, [](double) {});
  EXPECT_LE(machine.now(), budget.limit);
  return {mapped(cases, [](const Case& each) { return change_of_case(each, true).value(); }),
          machine.now()};
}

/// The parts of all runs that end so.
struct Rates {
  double alarm = 0;
  double pass = 0;
  double same = 0;
  double faster = 0;
};

Rates rates_of(const std::vector<Truth>& truths, unsigned runs) {
  Rates rates;
  for (unsigned seed = 0; seed < runs; ++seed) {
    const Simulation run = simulate(truths, seed);
    rates.alarm += run.any_is(Verdict::slower) ? 1 : 0;
    rates.pass += run.passes() ? 1 : 0;
    rates.same += run.changes.front().verdict == Verdict::same ? 1 : 0;
    rates.faster += run.any_is(Verdict::faster) ? 1 : 0;
  }
  rates = {rates.alarm / runs, rates.pass / runs, rates.same / runs, rates.faster / runs};
  fmt::print("Of {} runs, {:.1f}% raise an alarm and {:.1f}% pass; the first is same in {:.1f}%\n",
             runs, 100 * rates.alarm, 100 * rates.pass, 100 * rates.same);
  return rates;
}

// Turns of a tenth of a second, so that the time ends a noisy run after a few hundred of them.
constexpr double slow = 0.03;

TEST(FalseAlarms, AreRareWithHeavyTails) {
  const Rates rates = rates_of({{}}, 2000);
  EXPECT_LE(rates.alarm, 0.01);
  EXPECT_GE(rates.pass, 0.99);
  EXPECT_GE(rates.same, 0.95);
}

TEST(FalseAlarms, AreRareWhereNoiseIsFarAboveTheThreshold) {
  EXPECT_LE(rates_of({{.iteration_seconds = 0.3, .luck = 0.06, .full_run_noise = 0.1}}, 1000).alarm,
            0.01);
}

TEST(FalseAlarms, AreRareWithTwoModesOrSlowProcessesOnBothSides) {
  for (const auto& [part, factor] : {std::pair(0.5, 2.0), {0.25, 5.0}}) {
    const Truth truth{.iteration_seconds = slow,
                      .slow_part = part,
                      .slow_factor = factor,
                      .old_is_slow_too = true};
    EXPECT_LE(rates_of({truth}, 300).alarm, 0.01);
  }
}

TEST(FalseAlarms, AreRareAmongManyBenchmarksWithASharedSetUp) {
  const Rates rates = rates_of(std::vector(20, Truth{.luck = 0.02, .set_up_seconds = 0.2}), 200);
  EXPECT_LE(rates.alarm, 0.01);
  EXPECT_GE(rates.pass, 0.99);
}

TEST(FalseAlarms, AreRareAtHalfTheThreshold) {
  EXPECT_LE(rates_of({{.change = 0.01}}, 500).alarm, 0.01);
}

TEST(FalsePasses, AreRareAtTheCeiling) {
  EXPECT_LE(rates_of({{.change = 0.1, .iteration_seconds = 1, .luck = 0.06}}, 1000).pass, 0.05);
}

TEST(FalsePasses, AreRareForANoisySlowdownWhichIsNeverFaster) {
  const Truth two_modes{.change = 0.3,
                        .iteration_seconds = slow,
                        .slow_part = 0.5,
                        .slow_factor = 2,
                        .old_is_slow_too = true};
  const Rates rates = rates_of({two_modes}, 300);
  EXPECT_LE(rates.pass, 0.01);
  EXPECT_EQ(rates.faster, 0);
}

TEST(FalsePasses, OfSameAreRareAtTheThreshold) {
  EXPECT_LE(rates_of({{.change = 0.02, .iteration_seconds = slow}}, 500).same, 0.05);
}

TEST(Engine, FindsThreePercent) {
  EXPECT_GE(rates_of({{.change = 0.03}}, 500).alarm, 0.98);
  EXPECT_GE(rates_of({{.change = -0.03}}, 200).faster, 0.95);
}

TEST(Engine, FindsThatOneProcessInFourIsSlow) {
  EXPECT_GE(rates_of({{.slow_part = 0.25}}, 200).alarm, 0.98);
  EXPECT_EQ(simulate({{.slow_part = 0.25}}).changes[0].difference.view, View::batches);
}

TEST(Engine, LetsFullRunsDecideWhereTheyDisagree) {
  const Change doubled = simulate({{.late_change = 1}}).changes[0];
  EXPECT_NEAR(doubled.estimate->value, 1, 0.05);
  EXPECT_EQ(doubled.difference.view, View::full_runs);
  EXPECT_GE(rates_of({{.late_change = 1}}, 200).alarm, 0.99);
  EXPECT_GE(rates_of({{.late_change = 0.1, .luck = 0.005}}, 300).alarm, 0.9);
  EXPECT_EQ(rates_of({{.change = 1, .late_change = -0.5}}, 200).alarm, 0);
}

TEST(Engine, StopsEarlyOnALargeChange) {
  EXPECT_LE(simulate({{.change = 1}}).changes[0].invocations.size(), 12U);
  EXPECT_LE(simulate({{.change = 1e6}}).changes[0].invocations.size(), 2U);
}

TEST(Engine, GivesOvertimeToWhatIsOpenUnlessTheLimitIsFirm) {
  const std::vector<Truth> truths{{.iteration_seconds = 3}};
  EXPECT_TRUE(simulate(truths).passes());
  EXPECT_GT(simulate(truths).seconds, budget_for({"0"}, {}).usual);
  EXPECT_FALSE(simulate(truths, 1, /*seconds=*/26).passes());
}

TEST(Engine, LetsNeitherASlowBenchmarkNorASharedSetUpHoldUpTheCheapOnes) {
  std::vector truths(8, Truth{.set_up_seconds = 0.05});
  truths.push_back({.iteration_seconds = 1});
  const std::vector<Change> changes = simulate(truths, 1, /*seconds=*/36).changes;
  for (const Change& cheap : std::span(changes).first(8)) {
    EXPECT_EQ(cheap.verdict, Verdict::same);
    EXPECT_GT(cheap.invocations.size(), 2 * changes.back().invocations.size());
  }
}

}  // namespace
}  // namespace friends4::bench
