#include <gmock/gmock.h>

#include <random>

#include "bench/report/figures.hpp"
#include "bench/stats/sign_test.hpp"

namespace friends4::bench {
namespace {

TEST(SignTest, MatchesTheExampleInTheManual) {
  const std::vector changes{2.9, 3.4, 1.9, 31.0, 2.6, 3.1, 2.2, 3.6, -1.2, 3.2, 2.8, 4.3};
  EXPECT_TRUE(std::isinf(sequential_interval(std::span(changes).first(5), 0.05).high));
  EXPECT_THAT(sequential_interval(std::span(changes).first(6), 0.05),
              testing::FieldsAre(3.0, 1.9, 31.0));
  EXPECT_THAT(sequential_interval(changes, 0.05), testing::FieldsAre(3.0, 1.9, 3.6));
}

TEST(SignTest, IsSeldomEverWrongOnSkewedValues) {
  std::mt19937 random(1);
  int misses = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<double> values(300);
    for (double& each : values) each = std::pow(static_cast<double>(random()) / 0x1p31, 3);
    misses += sequential_interval(values, 0.05).high < 1 ? 1 : 0;
  }
  EXPECT_THAT(misses, testing::AllOf(testing::Gt(10), testing::Le(100)));
}

TEST(Intervals, MatchThePublishedTables) {
  // Student's t for 2 degrees at 95% is 4.303.
  EXPECT_NEAR(welch_interval({0, 1, 2}, {0, 1, 2}, 0.05).high, 4.303, 0.001);
  EXPECT_NEAR(trimmed_mean_interval({1, 2, 3}, 0.05).high, 2 + 4.303 / std::sqrt(3), 0.001);
}

TEST(Text, DurationsHaveThreeDigits) {
  EXPECT_EQ(duration_text(28.14), "28.1 ns");
  EXPECT_EQ(duration_text(0.00123), "0.00123 ns");
  EXPECT_EQ(duration_text(999.7), "1.00 us");
  EXPECT_EQ(duration_text(3.2e9), "3.20 s");
}

TEST(Text, AChangeOfAMillionPercentHasAnExponent) {
  EXPECT_EQ(percent_text(9999), "+999900.0%");
  EXPECT_EQ(percent_text(1e4), ">10000x");
}

TEST(Counter, ThatIsTinyIsNotZero) {
  for (const Metric& metric : {parse_metric("ops"), parse_metric("ops:lower-is-worse")}) {
    EXPECT_EQ(metric.value_of(metric.cost_of(0, 1)), 0);
    EXPECT_DOUBLE_EQ(metric.value_of(metric.cost_of(3e-9, 1)), 3e-9);
  }
}

TEST(Counter, IsToldToBeATotalARateOrNeither) {
  const auto kind_of = [](const std::vector<std::vector<CounterRun>>& runs) {
    const Metric metric = infer_counter_kind({"ops"}, runs);
    return metric.is_total ? "total" : metric.lower_is_worse ? "rate" : "plain";
  };
  EXPECT_STREQ(kind_of({{{30, 10, 5}, {60, 20, 6}}}), "total");
  EXPECT_STREQ(kind_of({{{0, 10, 5}, {0, 20, 6}}, {{12, 10, 5}, {10, 20, 6}}}), "rate");
  EXPECT_STREQ(kind_of({{{20000, 1000, 5}, {20000, 2000, 6}}}), "plain");
  // As in saved files, whose repetitions have the same iterations.
  EXPECT_STREQ(kind_of({{{70311, 70311, 5}, {70311, 70311, 6}}, {{70422, 35211, 9}}}), "total");
}

}  // namespace
}  // namespace friends4::bench
