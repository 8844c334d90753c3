#include <friends4/friends4.hpp>

#include <gmock/gmock.h>

#include <fstream>
#include <set>

namespace friends4 {
namespace {

using testing::ElementsAre;

const std::vector<std::string> example{"CCBDE", "AAADE", "AAABF", "CCBBF"};

TEST(Solve, GivesTheContestsAnswers) {
  EXPECT_EQ(solve(Board::from_rows(example)), (Outcome{.removed = 14, .rounds = 2}));
  EXPECT_EQ(solution(6, 6, {"TTTANT", "RRFACC", "RRRFCC", "TRRRAA", "TTMMMF", "TMMTTJ"}), 15);
}

TEST(Solve, RefusesASizeThatIsNotTheBoards) { EXPECT_THROW(solution(5, 4, example), InvalidBoard); }

TEST(Solve, SolutionNamesAFaultAnywhereInItsRows) {
  for (const char* workload : {"random-2", "random-26"}) {
    for (const Size size : {Size{3, 5}, Size{9, 16}, Size{30, 30}, Size{17, 32}}) {
      const std::vector<std::string> rows = Workload(workload).board(size, 1).to_rows();
      const auto expect_refusal = [&](int row, const std::string& text, const std::string& cause) {
        std::vector<std::string> damaged = rows;
        damaged[row] = text;
        EXPECT_THAT([&] { solution(size.rows, size.columns, damaged); },
                    testing::ThrowsMessage<InvalidBoard>(testing::HasSubstr(cause)));
      };
      for (int row = 0; row < size.rows; ++row) {
        const std::string name = "row " + std::to_string(row + 1);
        expect_refusal(row, rows[row] + "A", name + " has " + std::to_string(size.columns + 1));
        expect_refusal(row, "A", name + " has 1 cell");
        for (int column = 0; column < size.columns; ++column) {
          const char stray = "@[a\xC1"[(row + column) % 4];
          expect_refusal(row, std::string(rows[row]).replace(column, 1, 1, stray),
                         name + ", column " + std::to_string(column + 1) + " is not a cell");
        }
      }
    }
  }
}

TEST(Solve, SolutionAgreesWithGridAtEverySizeOfTheContest) {
  for (const char* name : {"random-2", "random-4", "random-RMAF", "random-7", "random-9", "deep"}) {
    for (int index = 0; index < 33 * 33; ++index) {
      const Board board = Workload(name).board({1 + index / 33, 1 + index % 33}, 1);
      ASSERT_EQ(solution(board.rows(), board.columns(), board.to_rows()),
                solve(board, find_representation("grid")).removed)
          << name << " " << to_text(board.size());
    }
  }
}

// The kernels guess the colours from a few cells, and must notice one more wherever it is.
TEST(Solve, NoticesOneMoreColourInAnyCell) {
  for (const char* name : {"random-2", "random-4", "random-QZ", "random-RMAZ", "random-8"}) {
    const Size size{24, 20};
    const std::vector<std::string> plain = Workload(name).board(size, 1).to_rows();
    for (int cell = 0; cell < size.rows * size.columns; ++cell) {
      std::vector<std::string> rows = plain;
      rows[cell / size.columns][cell % size.columns] = 'Y';
      const Board board = Board::from_rows(rows);
      const int removed = solve(board, find_representation("grid")).removed;
      ASSERT_EQ(solution(size.rows, size.columns, rows), removed) << name << " " << cell;
      ASSERT_EQ(solve(board).removed, removed) << name << " " << cell;
    }
  }
}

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
    boards.push_back(Workload("random-2").board({40 - index % 40, 9}, 1, index));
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
                            Size{64, 64}, Size{193, 6}, Size{600, 8}}) {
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

// A letter's code depends on the others of its board, and the last cell is past any guess.
TEST(Representations, EveryBuildTakesAnyLettersAndOneMoreInTheLastCell) {
  const std::vector<Representation> builds = representation_builds();
  const std::string letters = "ZAQPYBRHI";  // Both halves of the table, and each one's ends.
  for (std::size_t count = 1; count < letters.size(); ++count) {
    for (const Size size : {Size{7, 7}, Size{31, 29}, Size{33, 37}, Size{67, 19}}) {
      auto rows = Workload("random-" + letters.substr(0, count)).board(size, count).to_rows();
      for (const char last : {letters[0], letters[count], '.'}) {
        rows.front().back() = last;
        const Board board = Board::from_rows(rows);
        const Played expected = play(board, find_representation("grid"));
        for (const Representation& build : builds) {
          if (!build.fits(size)) continue;
          ASSERT_EQ(play(board, build), expected) << build.name << " on\n" << to_text(board);
        }
      }
    }
  }
}

TEST(Representations, OneThatIsTooSmallSaysSo) {
  const Board tall = Workload("deep").board({33, 2}, 1);
  EXPECT_THROW(solve(tall, find_representation("simd")), InvalidBoard);
  EXPECT_THROW(play(tall, find_representation("simd")), InvalidBoard);
}

TEST(Representations, EachIsAmongTheBuildsThatAreChecked) {
  std::set<std::string> checked;
  for (const Representation& build : representation_builds())
    checked.insert(build.name.substr(0, build.name.find('@')));
  EXPECT_EQ(checked.size(), representations().size());
}

TEST(Representations, AreFoundByNameAndAWrongNameListsThem) {
  for (const Representation& build : representation_builds())
    EXPECT_EQ(find_representation(build.name).name, build.name);
  EXPECT_THAT([] { find_representation("gird"); },
              testing::ThrowsMessage<std::invalid_argument>(
                  testing::HasSubstr("from column-lists, column-stacks, ")));
}

#if defined(__aarch64__)
TEST(Representations, UseNeonOnArm) {
  EXPECT_THAT(std::string(find_representation("simd").builds().front().instruction_set),
              testing::StartsWith("N"));
}
#endif

}  // namespace
}  // namespace friends4
