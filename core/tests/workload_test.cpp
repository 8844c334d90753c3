#include <friends4/friends4.hpp>

#include <gmock/gmock.h>

namespace friends4 {
namespace {

using testing::ElementsAre;

// Stored results and replay commands name boards by seed, so these never change.
TEST(Workload, ASeedAlwaysGivesTheSameBoard) {
  EXPECT_THAT(Workload("random-26").board({2, 7}, 1, 2).to_rows(),
              ElementsAre("JKLIXOM", "SHMVDMG"));
  EXPECT_THAT(Workload("deep").board({6, 4}, 1).to_rows(),
              ElementsAre("ZXQZ", "YSQY", "XSLL", "SXBB", "SQBB", "XQLL"));
  EXPECT_THAT(Workload("deep").board({1, 3}, 1).to_rows(), ElementsAre("YZY"));
  EXPECT_THAT(Workload("deep").board({5, 4}, 3).to_rows(),
              ElementsAre("YZYZ", "ZLAY", "YLAZ", "LAPP", "LAPP"));
  EXPECT_THAT(Workload("random-ZA").board({1, 4}, 1).to_rows(), ElementsAre("ZAAZ"));
}

TEST(Workload, RandomBoardsUseEachColourEvenly) {
  const std::string text = to_text(Workload("random-RMAF").board({200, 200}, 1));
  for (const char letter : {'R', 'M', 'A', 'F'})
    EXPECT_NEAR(static_cast<double>(std::ranges::count(text, letter)), 10000, 400);
}

TEST(Workload, DeepLosesOneSquareARound) {
  for (const auto& [size, rounds] : {std::pair<Size, int>{{30, 30}, 224},
                                     {{1, 9}, 0},
                                     {{9, 1}, 0},
                                     {{2, 2}, 1},
                                     {{3, 9}, 1},
                                     {{9, 3}, 4},
                                     {{4, 4}, 3}})
    EXPECT_EQ(deep_rounds(size), rounds) << to_text(size);
  for (int rows = 1; rows <= 12; ++rows) {
    for (int columns = 1; columns <= 12; ++columns) {
      const int rounds = deep_rounds({rows, columns});
      for (int seed = 0; seed < 50; ++seed) {
        EXPECT_EQ(solve(Workload("deep").board({rows, columns}, seed)),
                  (Outcome{4 * rounds, rounds}));
      }
    }
  }
}

TEST(Workload, AWrongSizeIsRefusedBeforeAnyWork) {
  EXPECT_THROW((void)Workload("deep").board({1 << 30, 1 << 30}, 1), InvalidBoard);
}

TEST(Workload, AWrongNameIsRefused) {
  for (const char* name :
       {"", "random", "random-", "random-0", "random-27", "random-AA", "random-4x"}) {
    EXPECT_THROW(Workload{name}, std::invalid_argument) << name;
  }
}

}  // namespace
}  // namespace friends4
