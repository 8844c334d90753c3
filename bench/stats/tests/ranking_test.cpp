// The ranking, on seeded simulated observations.
#include <gmock/gmock.h>

#include <random>

#include "bench/report/ranking/report.hpp"
#include "core/support/mapped.hpp"

namespace friends4::bench::ranking {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

struct TrueCost {
  std::string name;
  double cost = 0;  // 0 for one that cannot take the case.
  double in_full_runs = 1;
};

// Each invocation has its own speed, within a factor of three, and favours some contenders.
Case simulated(std::vector<std::string> parts, const std::vector<TrueCost>& truths,
               unsigned seed = 1, std::size_t full_runs = 1) {
  constexpr std::size_t invocations = 64;
  std::mt19937 random(seed);
  const auto uniform = [&] { return static_cast<double>(random()) / 4294967296.0; };
  Case made{.parts = std::move(parts), .rules = {.threshold = 0.005}};
  for (const TrueCost& each : truths) {
    made.contenders.push_back({each.name});
    if (each.cost == 0) made.contenders.back().drop(Status::absent, "too large");
  }
  for (std::size_t count = 0; count < invocations + full_runs; ++count) {
    const double speed = 1 + 2 * uniform();
    for (std::size_t index = 0; const TrueCost& each : truths) {
      Observations& costs = made.contenders[index++].costs;
      const double cost = each.cost * speed * (1 + 0.01 * uniform());
      count < invocations ? costs.invocations.push_back(cost)
                          : costs.full_runs.push_back(cost * each.in_full_runs);
    }
  }
  return made;
}

Case measured_once(const std::vector<TrueCost>& costs) {
  return {{"a"}, mapped(costs, [](const TrueCost& each) {
            return Contender{each.name, {{each.cost}}};
          })};
}

std::string answer_to(const std::vector<Case>& cases) {
  const Ranking ranking = rank(cases, {});
  support::Document document;
  add_results(document, ranking);
  return document.text() + overall_sentence(ranking, "", "");
}

TEST(Ranking, TiesTwinsAndTellsOnePercentApart) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    const Standings standings =
        rank({simulated({"a"}, {{"three", 103}, {"one", 101}, {"a", 100}, {"twin", 100}}, seed)},
             {})
            .overall;
    EXPECT_THAT(standings.tied(), ElementsAre(standings.pick == "a" ? "twin" : "a")) << seed;
  }
}

TEST(Ranking, SharesItsAlphaOverTheWholeTable) {
  std::vector<Case> cases;
  for (unsigned seed = 0; seed < 40; ++seed) {
    cases.push_back(simulated({"a"}, {{"a", 1}, {"b", 1}, {"c", 1}, {"d", 1}}, seed));
    cases.back().rules.threshold = 0;
  }
  share_alarm_alpha(cases);
  EXPECT_DOUBLE_EQ(cases[0].rules.alarm_alpha, 0.01 / 40 / 6);
  for (const RankedCase& each : rank(cases, {}).cases) EXPECT_EQ(each.tied().size(), 3U);
}

TEST(Ranking, GivesRatiosAgainstTheBaselineWithIntervalsThatHoldTheTruth) {
  const Standings standings =
      rank({simulated({"a"}, {{"slow", 400}, {"base", 200}, {"fast", 100}})}, {.baseline = "base"})
          .overall;
  EXPECT_THAT(mapped(standings.entries, &Entry::name), ElementsAre("fast", "base", "slow"));
  for (double truth = 0.5; const Entry& entry : standings.entries) {
    EXPECT_NEAR(entry.ratio.value, truth, truth / 100);
    EXPECT_LE(entry.ratio.low, truth);
    EXPECT_GE(entry.ratio.high, truth);
    truth *= 2;
  }
}

TEST(Ranking, FullRunsTakeThePickFromOneThatIsSlowLate) {
  const std::vector<TrueCost> truths{{"late", 100, 3}, {"steady", 150}};
  const Standings decided = rank({simulated({"a"}, truths, 1, 16)}, {}).overall;
  EXPECT_EQ(decided.pick, "steady");
  EXPECT_NEAR(decided.find("late")->ratio.value, 2, 0.05);
  EXPECT_THAT(decided.tied(), ElementsAre());
  // One run is too few to decide, and enough to doubt.
  EXPECT_THAT(rank({simulated({"a"}, truths)}, {}).overall.tied(), ElementsAre("steady"));
}

TEST(Ranking, OneObservationTellsApartOnlyWhatNoNoiseCouldExplain) {
  Case once = measured_once({{"a", 10}, {"near", 15}, {"far", 50}});
  once.rules.max_noise_factor = 4;
  EXPECT_THAT(rank({once}, {}).overall.tied(), ElementsAre("near"));
  EXPECT_THAT(answer_to({once}), HasSubstr("pick a (not told apart from near)"));
}

TEST(Ranking, ACountOfZeroWins) {
  const Case counts = measured_once({{"some", 3}, {"none", 0}, {"nor", 0}});
  const Standings standings = rank({counts}, {.is_exact = true, .baseline = "some"}).overall;
  EXPECT_EQ(standings.pick, "none");
  EXPECT_THAT(standings.tied(), ElementsAre("nor"));
  EXPECT_THAT(mapped(standings.entries, [](const Entry& each) { return each.ratio.value; }),
              ElementsAre(0, 0, 1));
}

TEST(Ranking, NothingHasARatioAgainstZero) {
  const Case counts = measured_once({{"some", 3}, {"none", 0}, {"more", 6}});
  const Standings by_pick = rank({counts}, {.is_exact = true}).overall;
  EXPECT_EQ(ratio_text(by_pick.find("some")->ratio.value), "-");
  EXPECT_EQ(by_pick.lead("none", "some"), std::nullopt);
  const Standings by_some = rank({counts}, {.is_exact = true, .baseline = "some"}).overall;
  EXPECT_DOUBLE_EQ(by_some.find("more")->ratio.value, 2);
}

TEST(Ranking, NoConclusionRecommendsOneThatFailed) {
  std::vector<Case> cases{simulated({"f", "8"}, {{"plain", 700}, {"wrong", 10}}),
                          simulated({"f", "64"}, {{"plain", 900}, {"wrong"}})};
  cases.back().contenders.back().status = Status::failed;
  EXPECT_THAT(answer_to(cases),
              testing::AllOf(HasSubstr("Overall, pick plain."), Not(HasSubstr("pick wrong"))));
}

TEST(Ranking, SaysWhereTheWinnerChangesAndNotWhereTwinsSwapPlaces) {
  std::vector<Case> cases;
  for (const int size : {512, 8, 64, 4096}) {
    const double flat = size;
    cases.push_back(simulated({"find", std::to_string(size)},
                              {{"Flat", flat}, {"Tree", 200}, {"Twin", 200}}, size + 1));
  }
  EXPECT_THAT(answer_to(cases),
              testing::ContainsRegex("For find, pick Flat up to 64, T(ree|win) from 512\\."));
}

TEST(Ranking, ASweepOverTwoAxesIsAMapOfWinners) {
  std::vector<Case> cases;
  for (const int colours : {2, 3}) {
    for (const int side : {8, 16})
      cases.push_back(simulated({fmt::format("random-{}", colours), fmt::format("{0}x{0}", side)},
                                {{"a", 1.0 * side * colours}, {"b", 40}}));
  }
  EXPECT_THAT(answer_to(cases), HasSubstr("winner    8x8  16x16\n"
                                          "random-2  a    a\n"
                                          "random-3  a    b\n"));
}

TEST(Ranking, OneCasePastALimitDoesNotHideTheWinnerOfTheRest) {
  const std::string answer = answer_to({simulated({"8"}, {{"plain", 700}, {"quick", 10}}),
                                        simulated({"33"}, {{"plain", 900}, {"quick"}})});
  EXPECT_THAT(answer, testing::ContainsRegex(
                          "pick quick where it runs, in 1 of 2 cases: [0-9.]+x as fast as "
                          "plain. To run in all, pick plain."));
  EXPECT_THAT(answer, HasSubstr("quick: too large (33)"));
}

TEST(Ranking, NamesStayTextInThePage) {
  std::vector<Case> cases;
  for (const char* name : {"<i>", ">b"}) {
    for (const char* size : {"<u>1", "<u>2"})
      cases.push_back(simulated({name, size}, {{"<s>", 1}, {"b", 2}}));
  }
  support::Document document;
  add_results(document, rank(cases, {}));
  EXPECT_THAT(document.html(),
              testing::AllOf(HasSubstr("<polyline"), Not(testing::ContainsRegex("<[ius]>"))));
  EXPECT_THAT(document.text(), HasSubstr("<i>/<u>1"));
}

TEST(Ranking, ARivalOfACounterThatIsZeroKeepsItsValue) {
  const Metric metric{"scratch"};
  const auto always = [&](double value) {
    return Observations{std::vector(24, metric.cost_of(value, 1))};
  };
  const Case task{.parts = {"a"},
                  .contenders = {{"none", always(0)}, {"large", always(1e5)}},
                  .metric = metric};
  EXPECT_DOUBLE_EQ(rank({task}, {metric}).overall.find("large")->cost, 1e5);
}

}  // namespace
}  // namespace friends4::bench::ranking
