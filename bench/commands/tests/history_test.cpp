// The survey of `bench history`, on seeded simulated series.
#include <gmock/gmock.h>

#include <random>

#include "bench/commands/history/history.hpp"

namespace friends4::bench {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;

struct Surveyed : Timeline {
  std::size_t builds = 0;
};

// `changes` has what each commit does to the time. NAN does not build.
Surveyed survey_of(const std::map<std::size_t, double>& changes, unsigned seed = 1,
                   std::size_t commits = 30) {
  std::mt19937 random(seed);
  const auto measure = [&](std::size_t from, std::size_t to, const std::vector<std::string>& names,
                           std::size_t /*left*/) {
    if (changes.contains(to) && std::isnan(changes.at(to))) return std::vector<Change>();
    double ratio =
        1 + (static_cast<double>(random() % 1000) - static_cast<double>(random() % 1000)) * 5e-6;
    for (const auto& [commit, change] : changes)
      ratio *= commit > from && commit <= to && !std::isnan(change) ? 1 + change : 1;
    const Verdict verdict = ratio > 1.02   ? Verdict::slower
                            : ratio < 0.98 ? Verdict::faster
                                           : Verdict::same;
    return std::vector<Change>{
        {names[0], verdict, Estimate{ratio - 1, ratio - 1.01, ratio - 0.99}}};
  };
  const Timeline line = survey({"a"}, {.commits = commits, .measure = measure})[0];
  return {line, line.points.size()};
}

auto moves(std::size_t from, std::size_t to, double change) {
  return FieldsAre(from, to, testing::Field(&Estimate::value, testing::DoubleNear(change, 0.006)));
}

TEST(Survey, TellsStepsFromDriftAcrossAGap) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    const Surveyed found = survey_of({{6, 0.06},
                                      {11, NAN},
                                      {15, 0.01},
                                      {16, 0.01},
                                      {17, 0.01},
                                      {18, 0.01},
                                      {19, 0.01},
                                      {25, -0.04}},
                                     seed);
    EXPECT_THAT(found.steps, ElementsAre(moves(5, 6, 0.06), moves(24, 25, -0.04)));
    ASSERT_EQ(found.drifts.size(), 1U);
    EXPECT_NEAR(found.drifts[0].change.value, 0.045, 0.016);
    EXPECT_EQ(found.overall.verdict, Verdict::slower);
  }
}

TEST(Survey, FindsNothingInALevelHistoryAndBuildsLittleOfIt) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    const Surveyed found = survey_of({}, seed);
    EXPECT_THAT(found.steps, IsEmpty());
    EXPECT_THAT(found.drifts, IsEmpty());
    EXPECT_EQ(found.builds, 9U);
  }
}

TEST(Survey, FindsASlowdownThatALaterCommitHides) {
  const Surveyed found = survey_of({{300, 0.25}, {470, -0.2}}, 1, 1000);
  EXPECT_THAT(found.steps, ElementsAre(moves(299, 300, 0.25), moves(469, 470, -0.2)));
  EXPECT_EQ(found.overall.verdict, Verdict::same);
  EXPECT_LT(found.builds, 25U);
}

TEST(Survey, AStepNextToAGapSpansItAndTheEndMayBeOne) {
  const Surveyed found = survey_of({{9, NAN}, {10, 0.1}, {29, NAN}});
  EXPECT_THAT(found.steps, ElementsAre(moves(8, 10, 0.1)));
  EXPECT_EQ(found.overall.verdict, Verdict::slower);
}

TEST(Survey, AFallToZeroIsOneStep) {
  const Surveyed found = survey_of({{10, -1}});
  EXPECT_THAT(found.steps, ElementsAre(moves(9, 10, -1)));
  EXPECT_THAT(found.drifts, IsEmpty());
}

TEST(Survey, FindsADriftUpAndOneDown) {
  Timeline line{"a"};
  for (const double level : {0, 0, 1, 2, 3, 4, 4, 3, 2, 1, 1})
    line.points.emplace(line.points.size(), Estimate{level / 100});
  EXPECT_THAT(find_slopes(line, 0.015), ElementsAre(moves(1, 5, 0), moves(6, 9, 0)));
}

TEST(HistoryReports, KeepSubjectsAsText) {
  const History history{.commits = {{"a1", "x"}, {"b2", "<img> *b*"}},
                        .lines = {{"<i>",
                                   {{0, Estimate{}}, {1, Estimate{0.1, 0.09, 0.11}}},
                                   {{0, 1, {0.1, 0.09, 0.11}}}}},
                        .threshold = 0.02};
  for (const std::string& report : {document_of(history).html(), document_of(history).markdown()})
    EXPECT_THAT(report, testing::AllOf(testing::HasSubstr("b2 &"),
                                       testing::Not(testing::HasSubstr("<img"))));
}

}  // namespace
}  // namespace friends4::bench
