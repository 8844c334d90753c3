#include <gmock/gmock.h>

#include <random>

#include "bench/rank/report.hpp"

namespace friends4::bench {
namespace {

using testing::Contains;
using testing::ElementsAre;

// Every pass has its own speed, shared by all who ran in it, as on a busy machine.
Timing noisy(const std::string& name, double nanoseconds, int passes = 100) {
  std::mt19937 shared(1);
  std::mt19937 own(static_cast<unsigned>(name.size()));
  Timing timing{name};
  for (int pass = 0; pass < passes; ++pass) {
    timing.ns_per_board[pass] = nanoseconds * (1 + static_cast<double>(shared() % 100) / 50) *
                                (1 + static_cast<double>(own() % 100) / 5000);
  }
  timing.tail.percentiles.fill(nanoseconds);
  return timing;
}

Group group(const std::string& size, bool part = false) {
  return {.name = "w", .size = size, .part = part, .places = {1, 2}};
}

Pick by_mean(const Picks& picks) { return picks.at(Criterion::mean); }

TEST(Ranking, FindsASmallLeadUnderLargeSharedNoise) {
  const Pick pick = by_mean(
      rank({{group("8x8"), {noisy("grid", 1000), noisy("first", 100), noisy("second", 106)}}})
          .overall);
  EXPECT_EQ(pick.name, "first");
  EXPECT_THAT(pick.tied, ElementsAre());
  EXPECT_NEAR(pick.speedup.value(), 10, 0.2);
}

TEST(Ranking, CallsContendersThatItCannotTellApartTied) {
  const Ranking ranking =
      rank({{group("8x8"), {noisy("first", 100), noisy("second", 102), noisy("grid", 200)}}});
  EXPECT_THAT(findings_of({ranking}),
              ElementsAre("For w at 8x8 (2 boards), pick first (tied with second).",
                          "Each pick holds by mean, by p99 and by memory."));
}

TEST(Ranking, AutoGivesWayOnlyToItsEqual) {
  const auto pick_beside = [](const Timing& rival) {
    return by_mean(rank({{group("8x8"), {rival, noisy("auto", 100)}}}).overall);
  };
  EXPECT_EQ(pick_beside(noisy("grid", 5500)).name, "auto");
  EXPECT_EQ(pick_beside(noisy("simd", 101)).name, "simd");
  EXPECT_THAT(pick_beside(noisy("simd", 101)).tied, ElementsAre("auto"));
}

std::vector<Timing> generated_timings(std::mt19937& random) {
  std::vector<Timing> timings;
  for (const std::string name : {"grid", "auto", "simd", "solution()", "mine.cpp"}) {
    if (name != "grid" && random() % 4 == 0) continue;
    const auto cost = [&] {
      return 100 + static_cast<int>(random() % (random() % 2 == 0 ? 10 : 1000));
    };
    Timing timing = noisy(name, cost(), 1 + static_cast<int>(random() % 40));
    timing.tail.percentiles.fill(cost());
    timing.memory.peak_bytes = random() % 2 == 0 ? 0 : cost();
    timings.push_back(timing);
  }
  return timings;
}

// The product over the groups, or nothing for a contender that missed one.
std::optional<double> product_of(const std::vector<GroupRanking>& groups, const std::string& name,
                                 Criterion criterion) {
  double product = 1;
  for (const GroupRanking& ranking : groups) {
    const auto entry = std::ranges::find_if(
        ranking.entries, [&](const Entry& each) { return each.timing.name == name; });
    if (entry == ranking.entries.end()) return std::nullopt;
    const std::map<Criterion, double> figures{
        {Criterion::mean, entry->ns_per_board.value},
        {Criterion::p99, entry->timing.tail.p99()},
        {Criterion::memory, entry->timing.memory.peak_bytes + 1}};
    product *= figures.at(criterion);
  }
  return product;
}

void expect_none_better(const Picks& picks, const std::vector<GroupRanking>& groups) {
  for (const auto& [criterion, pick] : picks) {
    const double own = product_of(groups, pick.name, criterion).value();
    for (const Entry& rival : groups.front().entries) {
      const std::string& name = rival.timing.name;
      const bool is_its_equal = name == "auto" && std::ranges::count(pick.tied, name) != 0;
      const double margin = is_its_equal ? std::pow(1.03, groups.size()) : 1 + 1e-9;
      EXPECT_LE(own, product_of(groups, name, criterion).value_or(own) * margin) << name;
    }
  }
}

TEST(Ranking, ThePickIsNeverWorseThanAnyWhoTookTheSameBoards) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    std::vector<GroupTimings> timings(1 + seed % 3);
    for (GroupTimings& each : timings) each = {group("8x8"), generated_timings(random)};
    const Ranking ranking = rank(timings);
    expect_none_better(ranking.overall, ranking.groups);
    for (const GroupRanking& each : ranking.groups) expect_none_better(each.picks, {each});
  }
}

TEST(Ranking, SaysWhereTheTailAndTheMemoryGiveOtherPicks) {
  Timing spiky = noisy("spiky", 100);
  spiky.tail.percentiles.fill(900);
  Timing steady = noisy("steady", 200);
  spiky.memory.peak_bytes = steady.memory.peak_bytes = 64;
  const Ranking ranking =
      rank({{group("8x8"), {spiky, steady, noisy("small", 300), noisy("slow", 400)}}});
  EXPECT_THAT(findings_of({ranking}),
              Contains("For w at 8x8 (2 boards), the pick differs: by p99 it would be steady and "
                       "by memory it would be small."));
  EXPECT_EQ(overall_sentence({ranking, Criterion::memory}),
            "Overall, pick small (tied with slow) by memory.");
}

TEST(Ranking, TheRatioOfMeansDoesNotPassForThatOfTails) {
  Timing grid = noisy("grid", 400);
  grid.tail.percentiles.fill(9000);
  const Ranking ranking = rank({{group("8x8"), {grid, noisy("fast", 100)}}});
  EXPECT_EQ(overall_sentence({ranking, Criterion::p99}),
            "Overall, pick fast by p99: on the average board, 4.00x as fast as grid.");
}

TEST(Ranking, TheOverallPickMustTakeEverySize) {
  const Ranking ranking = rank(
      {{group("8x8"), {noisy("grid", 200), noisy("small", 1)}},
       {group("64x64"), {noisy("grid", 900, 1), {.name = "small", .why_unranked = "too small"}}}});
  EXPECT_EQ(by_mean(ranking.groups[0].picks).name, "small");
  EXPECT_EQ(by_mean(ranking.overall).name, "grid");
  EXPECT_EQ(ranking.groups[1].unranked[0].why_unranked, "too small");
}

TEST(Ranking, PicksAutoWhereTheSizesDifferInTheirPick) {
  const Ranking ranking =
      rank({{group("8x8"), {noisy("small", 10), noisy("large", 40), noisy("auto", 10)}},
            {group("64x64"), {noisy("large", 900), noisy("auto", 900)}}});
  EXPECT_EQ(overall_sentence({ranking}), "Overall, pick auto.");
}

TEST(Ranking, AFileIsJudgedWholeAndNotByItsParts) {
  const Pick pick = by_mean(
      rank({{group("mixed sizes"), {noisy("grid", 300), noisy("auto", 75)}},
            {group("8x8", true), {noisy("grid", 200), noisy("small", 10), noisy("auto", 10)}},
            {group("40x40", true), {noisy("grid", 900), noisy("auto", 900)}}})
          .overall);
  EXPECT_EQ(pick.name, "auto");
  EXPECT_NEAR(pick.speedup.value(), 4, 0.1);
}

}  // namespace
}  // namespace friends4::bench
