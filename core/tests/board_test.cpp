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
  EXPECT_EQ((std::string{board.at(0, 0), board.at(0, 1), board.at(1, 0)}), "A.B");
  EXPECT_NE(board, Board::from_rows({"A#", "BD"}));
  EXPECT_NE(Board::from_rows({"AA"}), Board::from_rows({"A", "A"}));
}

TEST(Board, RefusesBadRowsByPlaceAndCause) {
  expect_refusal({}, "no rows");
  expect_refusal({""}, "row 1 has a row with no cells");
  expect_refusal({"AB", "ABC", "ABC"}, "row 1 has 2 cells where the others have 3");
  expect_refusal({"AB", "A?"}, "'?' at row 2, column 2");
  expect_refusal({"Ab"}, "'b' at row 1, column 2");
  expect_refusal({"AB", "ABC"}, "row 2 has 3 cells where the others have 2");
  for (const std::string character : {" ", "[", "~", "é", "\u0800", "😀"})
    expect_refusal({"A" + character + "A"}, "'" + character + "' at");
  for (const auto& [text, name] : {std::pair{"\x1B", "0x1B"},
                                   {"\x7F", "0x7F"},
                                   {"\xC2\x9B", "0xC2"},
                                   {"\xEA\xB0", "0xEA"},
                                   {"\xEA\xB0Z", "0xEA"},
                                   {"\xF5\x80\x80\x80", "0xF5"}})
    expect_refusal({text}, name);
  expect_refusal({"AB", ".B"}, "the block at row 1, column 1 has an empty cell under it");
}

TEST(Board, TakesUpTo4096CellsASide) {
  EXPECT_EQ(Board::from_rows({std::string(4096, 'A')}).columns(), 4096);
  EXPECT_EQ(Board::from_rows(std::vector<std::string>(4096, "A")).rows(), 4096);
  EXPECT_EQ(Board::from_rows({std::string(4096, '.')}).columns(), 4096);
  EXPECT_EQ(parse_size("4096x1"), (Size{4096, 1}));
  expect_refusal({std::string(4097, 'A')}, "at most 4096");
  expect_refusal(std::vector<std::string>(4097, "A"), "at most 4096");
}

TEST(Board, RefusesBadCells) {
  EXPECT_THROW(Board::from_cells({2, 1}, std::vector<Cell>{0}), InvalidBoard);
  EXPECT_THROW(Board::from_cells({0, 1}, {}), InvalidBoard);
  const auto column = [](const std::vector<Cell>& cells) {
    return [=] { Board::from_cells({2, 1}, cells); };
  };
  EXPECT_THAT(column({0, 26}),
              ThrowsMessage<InvalidBoard>(HasSubstr("row 1, column 1: 26 is not a colour")));
  EXPECT_THAT(column({empty_cell, 0}),
              ThrowsMessage<InvalidBoard>(HasSubstr("an empty cell under it")));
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
