#include <friends4/friends4.hpp>

#include <gmock/gmock.h>

namespace friends4 {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

void expect_refusal(const std::vector<std::string>& rows, const std::string& message) {
  EXPECT_THAT([&] { Board::from_rows(rows); }, ThrowsMessage<InvalidBoard>(HasSubstr(message)));
}

TEST(Board, HoldsColumnsFromTheFloorUp) {
  const Board board = Board::from_rows({"A#", "BC"});
  EXPECT_THAT(std::vector(board.cells().begin(), board.cells().end()),
              ElementsAre(1, 0, 2, empty_cell));
  EXPECT_THAT(board.to_rows(), ElementsAre("A.", "BC"));
  EXPECT_EQ(board.block_count(), 3);
}

TEST(Board, RefusesBadRowsByPlaceAndCause) {
  expect_refusal({}, "no rows");
  expect_refusal({""}, "row 1 has a row with no cells");
  expect_refusal({"AB", "ABC", "ABC"}, "row 1 has 2 cells where the others have 3");
  expect_refusal({"AB", "A?"}, "'?' at row 2, column 2");
  expect_refusal({"Ab"}, "'b' at row 1, column 2");
  expect_refusal({"A\x1B"}, "byte 0x1B");
  expect_refusal({"AB", ".B"}, "the block at row 1, column 1 has an empty cell under it");
}

TEST(Board, TakesUpTo4096CellsASide) {
  EXPECT_EQ(Board::from_rows({std::string(4096, 'A')}).columns(), 4096);
  EXPECT_EQ(Board::from_rows(std::vector<std::string>(4096, "A")).rows(), 4096);
  expect_refusal({std::string(4097, 'A')}, "at most 4096");
  expect_refusal(std::vector<std::string>(4097, "A"), "at most 4096");
}

TEST(Board, RefusesBadCells) {
  EXPECT_THROW(Board::from_cells({2, 1}, std::vector<Cell>{0}), InvalidBoard);
  EXPECT_THROW(Board::from_cells({0, 1}, {}), InvalidBoard);
  EXPECT_THROW(Board::from_cells({2, 1}, std::vector<Cell>{0, 26}), InvalidBoard);
  EXPECT_THROW(Board::from_cells({2, 1}, std::vector<Cell>{empty_cell, 0}), InvalidBoard);
}

TEST(Board, RefusesACellThatItDoesNotHave) {
  Board board = Board::from_rows({"AB", "CD"});
  EXPECT_THROW((void)board.at(2, 0), std::out_of_range);
  EXPECT_THROW((void)board.at(-1, 0), std::out_of_range);
  EXPECT_THROW((void)board.column(2), std::out_of_range);
  const Board taken = std::move(board);
  for (const Representation& each : representations()) {
    EXPECT_THROW(solve(board, each), InvalidBoard);  // NOLINT(bugprone-use-after-move)
  }
}

TEST(Size, IsRowsByColumns) {
  EXPECT_EQ(parse_size("4x5"), (Size{4, 5}));
  for (const char* text : {"4", "x5", "4x", "0x5", "4x4097", "-4x5", "4x5x6", "4294967300x5"}) {
    EXPECT_THROW(parse_size(text), InvalidBoard) << text;
  }
}

}  // namespace
}  // namespace friends4
