// What titles, labels and keys do to the rows near them.
#include <random>

#include "reading.hpp"

namespace friends4 {
namespace {

using testing::HasSubstr;

TEST(ReaderLabels, CountOnlyAsWholeWords) {
  expect_all_read_as("CCBDE/AAADE", {"Afternoon test: CCBDE\nAAADE", "Vintage:\nCCBDE\nAAADE"});
  expect_all_read_as("AA/AA", {R"({"tournament":["AA","AA"]})"});
  expect_errors({{R"({"stage":["AA","AA"],"semifinal":["BBB","BBB"]})", "may be a board"}});
  expect_all_read_as("AA/AA", {R"({"myBoard": ["AA", "AA"], "finalBoard": ["..", ".."]})",
                               R"({"my_board": ["AA", "AA"], "TAG_NAMES": ["BB", "BB"]})"});
}

TEST(ReaderLabels, AResultIsNoBoard) {
  expect_all_read_as("AAB/AAC",
                     {"Input:\nAAB\nAAC\nOutput:\n..B\n..C\n", "AAB\nAAC\n\nAfter:\n..B\n..C\n",
                      "AAB\nAAC\nOutput: ..B\n..C\n", "AAB/AAC\nExpected:\n..B/..C\n",
                      "AAB\nAAC\n\n# final\n..B\n..C\n", "AAB\nAAC\nAfter:\n```\n..B\n..C\n```\n",
                      "board = ['AAB', 'AAC']\nexpected = ['..B', '..C']\n"});
}

TEST(ReaderLabels, RowsThatCannotBeTheResultAreRefused) {
  EXPECT_THAT(read("AAB\nAAC\nFinal:\nDDB\nDDC\n"), HasSubstr("line 4 is labelled as a result"));
  EXPECT_EQ(read("Output:\n..B\n..C\n"), "..B/..C");
  EXPECT_EQ(read("AA\nAA\nOutput: 4\n\nAA\nAA\n"), "AA/AA AA/AA");
}

TEST(ReaderLabels, ARemarkIsNoBoard) {
  EXPECT_EQ(read("KAKAO BLIND\nCCBDE\nAAADE\n"), "CCBDE/AAADE");
  for (const char* text :
       {"[INFO] loading\nAAB\nAAC\n[INFO] done\n", "[WARN]\nAAB\nAAC\n", "[MAIN] began\nAAB\nAAC",
        "KAKAO BLIND\nAAB\nAAC\n", "2018 KAKAO BLIND\n\nAAB\nAAC\n",
        "dirs=[\"UP\",\"DN\"]\nboard=[\"AAB\",\"AAC\"]\n",
        "tags:\n  - BFS\n  - DFS\nboard:\n  - AAB\n  - AAC\n", "tags: [BFS, DFS]\n\nAAB\nAAC\n"}) {
    EXPECT_EQ(read(text), "AAB/AAC") << text;
  }
}

TEST(ReaderLabels, ALabelledWordAsWideAsTheRowBelowIsRefused) {
  for (const char* label : {"Author", "Semifinal", "Renamed"})
    EXPECT_THAT(read(label + std::string(": ALICE\nABCDE")),
                HasSubstr("line 1 may have a row after"));
}

TEST(ReaderLabels, AWordThatJoinsABoardIsRefused) {
  for (const char* text : {"ABCA\nABCA\ndone\n", "OK\nA B\nA B\n"})
    EXPECT_THAT(read(text), HasSubstr("is written unlike the row above")) << text;
}

TEST(ReaderLabels, AListOfRemarksHidesNoRowsBelowIt) {
  expect_errors({{"AB/CD\n\ntags:\n- BFS\n- DFS\nABCD\nABCD", "line 6 could be a row or an item"}});
  expect_all_read_as("AB/CD EF/GH", {"tags:\nAB\nCD\n\n- EF\n- GH"});
}

TEST(ReaderLabels, ARemarkWithoutAColonHidesNoRows) {
  expect_all_read_as("ABCD/ABCD AB/AB",
                     {"[DEBUG]\n- ABCD\n- ABCD\n\nAB/AB", "Names\n- ABCD\n- ABCD\n\nAB/AB",
                      "date: 2024-01-02\nABCD\nABCD\n\nAB/AB"});
}

// A way to write a board: the text round it, round each row, and between rows and between cells.
struct Writing {
  std::string start, row_start, between_cells, row_end, between_rows, end;

  [[nodiscard]] std::string of(const Board& board) const {
    std::string text;
    for (const std::string& row : board.to_rows()) {
      text += (text.empty() ? "" : between_rows) + row_start + row[0];
      for (const char cell : row.substr(1)) text += between_cells + cell;
      text += row_end;
    }
    return start + text + end + "\n";
  }
};

TEST(ReaderLabels, BoardsInAnyFormAmongOrdinaryTitlesReadBack) {
  const std::vector<Writing> writings{
      {"", "", "", "", "\n", ""},           {"", "", " ", "", "\n", ""},
      {"", "", ";", "", "\n", ""},          {"", "| ", " | ", " |", "\n", ""},
      {"", "- ", "", "", "\n", ""},         {"Input: ", "", "", "", "\n", ""},
      {"```\n", "", "", "", "\n", "\n```"}, {"", "", "", "", "/", ""},
      {"[", "\"", "", "\"", ", ", "]"},     {"[", "['", "', '", "']", ",\n ", "]"},
      {"solve([", "", "", "", ", ", "])"},  {"{\"board\": [", "\"", "", "\"", ",\n", "]}"}};
  // Many hold a label within them, and some are labels.
  const std::vector<std::string> words{
      "semifinal", "afternoon", "tournament", "vintage", "mapping", "finally", "narrow",
      "contest",   "keyboard",  "direct",     "the",     "big",     "second",  "puzzle",
      "round",     "of",        "an",         "it",      "my",      "hard",    "one",
      "test",      "example",   "board",      "name"};
  std::mt19937 random(1);
  const auto any = [&](const auto& choices) { return choices[random() % choices.size()]; };
  const auto title = [&] {
    std::string text = any(words) + " " + any(words);
    for (auto more = random() % 3; more > 0; --more) text += " " + any(words);
    text[0] = static_cast<char>(std::toupper(text[0]));
    return text + any(std::vector<std::string>{"\n", ":\n", " 2\n", "\n\n", ":\n\n"});
  };
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    std::string plain;
    for (auto count = 1 + random() % 3; count > 0; --count) {
      const Size size{static_cast<int>(2 + random() % 4), static_cast<int>(2 + random() % 8)};
      const Board board = Workload("random-4").board(size, random());
      text += title();
      text += any(writings).of(board) + "\n";
      plain += to_text(board) + "\n";
    }
    ASSERT_EQ(read(text), read(plain)) << text;
  }
}

}  // namespace
}  // namespace friends4
