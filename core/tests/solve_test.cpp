#include <friends4/friends4.hpp>

#include <gmock/gmock.h>

#include <fstream>

namespace friends4 {
namespace {

using testing::ElementsAre;

const std::vector<std::string> example{"CCBDE", "AAADE", "AAABF", "CCBBF"};

TEST(Solve, GivesTheContestsAnswers) {
  EXPECT_EQ(solve(Board::from_rows(example)), (Outcome{.removed = 14, .rounds = 2}));
  EXPECT_EQ(solution(6, 6, {"TTTANT", "RRFACC", "RRRFCC", "TRRRAA", "TTMMMF", "TMMTTJ"}), 15);
}

TEST(Solve, RefusesASizeThatIsNotTheBoards) { EXPECT_THROW(solution(5, 4, example), InvalidBoard); }

TEST(Solve, LeavesTheSurvivorsOnTheFloor) {
  EXPECT_THAT(final_board(Board::from_rows(example)).to_rows(),
              ElementsAre("....E", "....E", "...DF", "...DF"));
}

TEST(Solve, ARoundNamesTheBlocksThatVanish) {
  const Round round = next_round(Board::from_rows({"BCD", "AAB", "AAB"})).value();
  EXPECT_THAT(round.vanishing,
              ElementsAre(Position{1, 0}, Position{1, 1}, Position{2, 0}, Position{2, 1}));
  EXPECT_THAT(round.after.to_rows(), ElementsAre("..D", "..B", "BCB"));
  EXPECT_FALSE(next_round(round.after));
}

TEST(Solve, ABatchKeepsItsOrderOnAnyNumberOfThreads) {
  std::vector<Board> boards;
  std::vector<Outcome> expected;
  for (int index = 0; index < 1000; ++index) {
    boards.push_back(Workload("random-3").board({1 + index % 40, 9}, 1, index));
    expected.push_back(solve(boards.back()));
  }
  for (const unsigned threads : {0, 1, 2, 7}) EXPECT_EQ(solve_batch(boards, threads), expected);
  EXPECT_TRUE(solve_batch({}).empty());
}

TEST(Representations, EveryBuildGivesTheKnownAnswers) {
  std::ifstream file(KNOWN_ANSWERS);
  int cases = 0;
  Outcome outcome;
  for (std::string before, after; file >> outcome.removed >> outcome.rounds >> before >> after;
       ++cases) {
    const Board board = parse_boards(before).at(0);
    for (const Representation& build : representation_builds()) {
      if (!build.fits(board.size())) continue;
      EXPECT_EQ(play(board, build), (Played{outcome, parse_boards(after).at(0)}))
          << build.name << " on " << before;
    }
  }
  EXPECT_GT(cases, 20);
}

TEST(Representations, EveryBuildAgreesWithGridAtTheEdgesOfAWord) {
  for (const char* name :
       {"random-1", "random-2", "random-4", "random-QA", "random-RMAF", "random-7", "deep"}) {
    for (const Size size : {Size{8, 8}, Size{32, 9}, Size{31, 32}, Size{33, 5}, Size{64, 4},
                            Size{193, 6}, Size{600, 8}}) {
      const Board board = Workload(name).board(size, 1);
      const Played expected = play(board, find_representation("grid"));
      for (const Representation& build : representation_builds()) {
        if (!build.fits(size)) continue;
        EXPECT_EQ(play(board, build), expected)
            << build.name << " on " << name << " " << to_text(size);
      }
    }
  }
}

TEST(Representations, OneThatIsTooSmallSaysSo) {
  EXPECT_THROW(solve(Workload("deep").board({33, 2}, 1), find_representation("simd")),
               InvalidBoard);
}

#if defined(__aarch64__)
TEST(Representations, UseNeonOnArm) {
  EXPECT_THAT(std::string(find_representation("simd").builds().front().instruction_set),
              testing::StartsWith("N"));
}
#endif

}  // namespace
}  // namespace friends4
