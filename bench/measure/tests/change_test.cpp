#include "bench/measure/change.hpp"

#include <gmock/gmock.h>

#include "bench/report/figures.hpp"

namespace friends4::bench {
namespace {

// As the command line ends on an error.
int status_or_2(const std::vector<Change>& changes, bool strict) {
  try {
    return Gate{strict, /*is_shard=*/changes.empty()}.exit_status(changes);
  } catch (const std::runtime_error&) {
    return 2;
  }
}

TEST(Gate, FailsClosed) {
  const Change same{"", Verdict::same, Estimate{}};
  const Change slower{"", Verdict::slower, Estimate{}};
  const Change unsure{"", Verdict::unsure, Estimate{}};
  const Change skipped{.name = "", .obstacle = Obstacle::fails_in_both};
  const Change mended{.name = "", .obstacle = Obstacle::fails_in_old};
  const Change unbuilt{.name = "", .verdict = Verdict::same, .obstacle = Obstacle::does_not_build};
  struct Example {
    const char* what;
    std::vector<Change> changes;
    int status;
    int strict_status;
  };
  for (const Example& each : std::vector<Example>{
           {"all is well", {same, {"", Verdict::faster}}, 0, 0},
           {"an empty shard", {}, 0, 0},
           {"added and removed", {same, {"", Verdict::added}, {"", Verdict::removed}}, 0, 0},
           {"slower", {same, slower}, 1, 1},
           {"failed", {same, {"", Verdict::failed}}, 1, 1},
           {"unsure", {same, unsure}, 0, 1},
           {"unsure above the ceiling",
            {same, {"", Verdict::unsure, Estimate{0, -0.1, 0.11}}},
            2,
            1},
           {"left out by --seconds", {same, {.name = "", .obstacle = Obstacle::out_of_time}}, 2, 1},
           {"renamed", {{"", Verdict::added}, {"", Verdict::removed}}, 2, 2},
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

// OLD takes 100 ns by either clock, every time.
Case steady_case(double new_cpu, double new_wall, Clocks clocks = Clocks::cpu) {
  const auto always = [](double cost) { return Observations{std::vector(24, cost), {cost}}; };
  return {
      .parts = {"a"},
      .contenders = {{"OLD", always(100), always(100)}, {"NEW", always(new_cpu), always(new_wall)}},
      .clocks = clocks};
}

TEST(Conclusion, OfABenchmarkThatWaitsIsByBothClocks) {
  const auto by_both = [](double cpu, double wall) {
    return change_of_case(steady_case(cpu, wall, Clocks::both), true).value();
  };
  EXPECT_EQ(by_both(100, 100).verdict, Verdict::same);
  EXPECT_EQ(by_both(100, 300).verdict, Verdict::slower);
  EXPECT_TRUE(by_both(100, 300).by_wall_clock);
  EXPECT_EQ(by_both(150, 100).verdict, Verdict::slower);
  EXPECT_EQ(by_both(110, 55).verdict, Verdict::faster);
}

TEST(Conclusion, StaysSlowerIfOldLaterTimesOut) {
  Case task = steady_case(130, 130);
  task.contenders.front().drop(Status::failed, "the program did not end in time");
  EXPECT_EQ(change_of_case(task, true)->verdict, Verdict::slower);
}

TEST(Conclusion, NeedsAFullRunToPass) {
  Case task = steady_case(100, 100);
  EXPECT_FALSE(change_of_case(task, true)->blocks_gate());
  task.contenders.back().costs.full_runs.clear();
  EXPECT_TRUE(change_of_case(task, true)->blocks_gate());
}

TEST(Conclusion, OfOneLayoutRaisesNoAlarmOverASmallChange) {
  for (const auto& [cost, verdict] : {std::pair(106, Verdict::unsure), {112, Verdict::slower}}) {
    Case task = steady_case(cost, cost);
    task.rules.layout_noise = 0.1;
    EXPECT_EQ(change_of_case(task, true)->verdict, verdict);
    EXPECT_FALSE(change_of_case(task, true)->blocks_gate());
  }
}

// The counter is a hundred times as high in a full run as in a short sample.
Change change_in_counter(double before, double after) {
  const Metric metric{"misses"};
  const auto costs = [&](double value) {
    return Observations{std::vector(24, metric.cost_of(value / 100, 1)),
                        {metric.cost_of(value, 1)}};
  };
  const Case task{.parts = {"a"},
                  .contenders = {{"OLD", costs(before)}, {"NEW", costs(after)}},
                  .metric = metric};
  return change_of_case(task, true).value();
}

TEST(Conclusion, OfACounterThatFallsToZeroShowsZero) {
  const Change fall = change_in_counter(500, 0);
  EXPECT_EQ(fall.verdict, Verdict::faster);
  EXPECT_EQ(cost_text(fall.old_cost, fall.metric), "500");
  EXPECT_EQ(cost_text(fall.new_cost, fall.metric), "0");
  EXPECT_EQ(percent_text(fall.estimate->value), "-100.0%");
}

TEST(Conclusion, OfACounterThatRisesFromZeroShowsItsOwnValue) {
  const Change rise = change_in_counter(0, 500);
  EXPECT_EQ(rise.verdict, Verdict::slower);
  EXPECT_EQ(cost_text(rise.old_cost, rise.metric), "0");
  EXPECT_EQ(cost_text(rise.new_cost, rise.metric), "500");
  EXPECT_EQ(percent_text(rise.estimate->value), "+500.0%");  // By the short samples.
}

Change steady_change(const std::string& metric_name, double before, double after) {
  const Metric metric = parse_metric(metric_name);
  const auto always = [&](double value) {
    return Observations{std::vector(24, metric.cost_of(value, 1)), {metric.cost_of(value, 1)}};
  };
  const Case task{.parts = {"a"},
                  .contenders = {{"OLD", always(before)}, {"NEW", always(after)}},
                  .metric = metric};
  return change_of_case(task, true).value();
}

TEST(Conclusion, OfAChangeFromOrToZeroIsTheSameForCountsAndCounters) {
  const auto is = [](Verdict verdict, double change) {
    const auto estimate = testing::Field(&Estimate::value, testing::DoubleEq(change));
    return AllOf(testing::Field(&Change::verdict, verdict),
                 testing::Field(&Change::estimate, testing::Optional(estimate)));
  };
  for (const auto& [value, rise] : {std::pair(5.0, 5.0), {1, 1}, {0.001, 1}, {1e-12, 1}}) {
    SCOPED_TRACE(value);
    for (const char* metric : {"bytes", "misses"}) {
      EXPECT_THAT(steady_change(metric, 0, value), is(Verdict::slower, rise)) << metric;
      EXPECT_THAT(steady_change(metric, value, 0), is(Verdict::faster, -1)) << metric;
      EXPECT_THAT(steady_change(metric, 0, 0), is(Verdict::same, 0)) << metric;
    }
    EXPECT_THAT(steady_change("hits:lower-is-worse", value, 0), is(Verdict::slower, rise));
    EXPECT_THAT(steady_change("hits:lower-is-worse", 0, value), is(Verdict::faster, -1));
    EXPECT_THAT(steady_change("hits:lower-is-worse", 0, -0.0), is(Verdict::same, 0));
  }
}

TEST(Conclusion, OfACounterThatIsZeroInOneInvocationIsNoAlarm) {
  const Case task{
      .parts = {"a"}, .contenders = {{"OLD", {{0}}}, {"NEW", {{3}}}}, .metric = {"misses"}};
  EXPECT_EQ(change_of_case(task, true)->verdict, Verdict::unsure);
}

}  // namespace
}  // namespace friends4::bench
