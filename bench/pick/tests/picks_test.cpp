#include <gmock/gmock.h>

#include <random>

#include "bench/pick/picks.hpp"
#include "bench/pick/slice_history.hpp"
#include "bench/report/ranking/report.hpp"
#include "bench/suite/board_flags.hpp"

namespace friends4::bench {
namespace {

using testing::ElementsAre;

// Every round has its own speed, shared by all who ran in it, as on a busy machine.
Timing noisy(const std::string& name, double nanoseconds, std::size_t rounds = 100) {
  std::mt19937 shared(1);
  std::mt19937 own(static_cast<unsigned>(name.size()));
  Timing timing{name};
  for (std::size_t round = 0; round < rounds; ++round) {
    timing.ns_per_board[round] = nanoseconds * (1 + static_cast<double>(shared() % 100) / 50) *
                                 (1 + static_cast<double>(own() % 100) / 5000);
  }
  timing.single_boards.percentiles.fill(nanoseconds);
  timing.single_boards.mean = nanoseconds;
  return timing;
}

Pool raced(const std::string& size, const std::vector<Timing>& timings, bool is_part = false) {
  return {.name = "w",
          .size = size,
          .board_numbers = {1, 2},
          .is_part_of_file = is_part,
          .timings = timings};
}

ranking::Standings overall(const std::vector<Pool>& pools) {
  return rank_by_each_criterion(pools).at("mean").overall;
}

TEST(Picks, FindASmallLeadUnderLargeSharedNoise) {
  const ranking::Standings standings =
      overall({raced("8x8", {noisy("grid", 1000), noisy("first", 100), noisy("near", 102),
                             noisy("second", 106)})});
  EXPECT_EQ(standings.pick, "first");
  EXPECT_THAT(standings.tied(), ElementsAre("near"));
  EXPECT_NEAR(standings.lead("first", "grid").value(), 10, 0.2);
}

TEST(Picks, AutoGivesWayOnlyToItsEqual) {
  const auto beside = [](const Timing& rival) {
    return overall({raced("8x8", {rival, noisy("auto", 100)})});
  };
  EXPECT_EQ(beside(noisy("grid", 5500)).pick, "auto");
  EXPECT_EQ(beside(noisy("simd", 101)).pick, "simd");
  EXPECT_THAT(beside(noisy("simd", 101)).tied(), ElementsAre("auto"));
}

std::vector<Timing> generated_timings(std::mt19937& random) {
  std::vector<Timing> timings;
  const std::size_t rounds = 1 + random() % 40;
  for (const std::string name : {"grid", "auto", "simd", "solution()", "mine.cpp"}) {
    if (name != "grid" && random() % 4 == 0) continue;
    const auto cost = [&] {
      return 100 + static_cast<int>(random() % (random() % 2 == 0 ? 10 : 1000));
    };
    Timing timing = noisy(name, cost(), rounds);
    timing.single_boards.percentiles.fill(cost());
    timing.memory.peak_bytes = random() % 2 == 0 ? 0 : cost();
    timings.push_back(timing);
  }
  return timings;
}

// The product over the pools, or nothing for a contender that missed one.
std::optional<double> product_of(std::span<const Pool> pools, const std::string& name,
                                 const std::string& criterion) {
  double product = 1;
  for (const Pool& each : pools) {
    const auto timing = std::ranges::find(each.timings, name, &Timing::name);
    if (timing == each.timings.end()) return std::nullopt;
    const std::map<std::string, double> figures{{"mean", median(timing->slice_times())},
                                                {"p99", timing->single_boards.p99()},
                                                {"memory", timing->memory.peak_bytes + 1}};
    product *= figures.at(criterion);
  }
  return product;
}

void expect_none_better(const ranking::Standings& standings, std::span<const Pool> pools,
                        const std::string& criterion) {
  const double own = product_of(pools, standings.pick, criterion).value();
  for (const Timing& rival : pools.front().timings) {
    // Ratios within rounds, which decide, differ a little from those of the medians.
    const double margin = standings.is_tied(rival.name)
                              ? std::pow(rival.name == "auto" ? 1.1 : 1.02, pools.size())
                              : 1;
    EXPECT_LE(own, product_of(pools, rival.name, criterion).value_or(own) * margin) << rival.name;
  }
}

TEST(Picks, AreNeverWorseThanAnyWhoTookTheSameBoards) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    std::vector<Pool> pools(1 + seed % 3);
    for (Pool& each : pools) each = raced("8x8", generated_timings(random));
    const Rankings rankings = rank_by_each_criterion(pools);
    for (const std::string& criterion : criteria) {
      expect_none_better(rankings.at(criterion).overall, pools, criterion);
      for (std::size_t index = 0; index < pools.size(); ++index)
        expect_none_better(rankings.at(criterion).cases[index], {&pools[index], 1}, criterion);
    }
  }
}

TEST(Picks, SayWhereTheTailAndTheMemoryGiveOthers) {
  Timing spiky = noisy("spiky", 100);
  spiky.single_boards.percentiles.fill(900);
  Timing steady = noisy("steady", 200);
  spiky.memory.peak_bytes = steady.memory.peak_bytes = 64;
  const Rankings rankings = rank_by_each_criterion(
      {raced("8x8", {spiky, steady, noisy("slow", 400), noisy("small", 300)})});
  EXPECT_THAT(describe_other_picks(rankings, "mean"),
              ElementsAre("By p99 the pick would be steady in w/8x8.",
                          "By memory the pick would be small in w/8x8."));
  EXPECT_EQ(ranking::overall_sentence(rankings.at("memory"), "memory", "grid"),
            "Overall, pick small (tied with slow) by memory.");
  EXPECT_EQ(ranking::overall_sentence(rankings.at("p99"), "p99", "slow"),
            "Overall, pick steady by p99: 2.00x as fast as slow.");
}

TEST(Picks, SayWhereSingleBoardsWouldRankDifferently) {
  Timing cached = noisy("cached", 200);
  cached.single_boards.mean = 50;
  const Rankings rankings = rank_by_each_criterion({raced("8x8", {cached, noisy("steady", 100)})});
  EXPECT_THAT(describe_other_picks(rankings, "mean"),
              ElementsAre("By single boards the pick would be cached in w/8x8."));
  EXPECT_THAT(
      describe_reversals(rankings, 0),
      ElementsAre("On single boards cached is ahead of steady, and in a steady run behind it."));
}

TEST(Picks, AutoIsPickedWhereTheSizesDifferInTheirPick) {
  const Rankings rankings = rank_by_each_criterion(
      {raced("8x8", {noisy("small", 10), noisy("large", 40), noisy("auto", 10)}),
       raced("64x64", {noisy("large", 900), noisy("auto", 900)})});
  EXPECT_THAT(ranking::overall_sentence(rankings.at("mean"), "", "grid"),
              testing::StartsWith("Overall, pick auto:"));
}

TEST(Picks, AFileIsJudgedWholeAndNotByItsParts) {
  const ranking::Standings standings =
      overall({raced("mixed sizes", {noisy("grid", 300), noisy("auto", 75)}),
               raced("8x8", {noisy("grid", 200), noisy("small", 10), noisy("auto", 10)}, true),
               raced("40x40", {noisy("grid", 900), noisy("auto", 900)}, true)});
  EXPECT_EQ(standings.pick, "auto");
  EXPECT_NEAR(standings.lead("auto", "grid").value(), 4, 0.1);
}

TEST(Sweeps, CountColoursAndDoubleSides) {
  EXPECT_THAT(
      mapped(parse_workloads({"random-2..4", "deep", "random-4..random-5"}), &Workload::name),
      ElementsAre("random-2", "random-3", "random-4", "deep", "random-5"));
  EXPECT_THAT(parse_sizes({"8x4..20x8", "1x1"}),
              ElementsAre(Size{8, 4}, Size{16, 8}, Size{20, 8}, Size{1, 1}));
  for (const char* wrong : {"random-5..2", "random-2..27", "deep..4", "random-AB..4", "random-2.."})
    EXPECT_THROW(parse_workloads({wrong}), std::invalid_argument) << wrong;
  for (const char* wrong : {"16x16..8x8", "8x8..", "8x8..5000x5000"})
    EXPECT_ANY_THROW(parse_sizes({wrong})) << wrong;
}

TEST(SliceHistory, ASlowOneSitsOutOnceItHasHadEnoughForAnInterval) {
  constexpr double usual = 1.0 / 1024;
  const auto turns_taken = [&](double seconds) {
    SliceHistory turns;
    std::size_t taken = 0;
    for (std::size_t round = 0; round < 24 + 160; ++round) {
      if (turns.skips_lap(round, usual)) continue;
      turns.add(seconds);
      ++taken;
    }
    return taken;
  };
  EXPECT_EQ(turns_taken(usual), 24U + 160);
  EXPECT_EQ(turns_taken(16 * usual), 24U + 10);
}

}  // namespace
}  // namespace friends4::bench
