// Each case stands just on one side of a rule or a limit of the reader.
#include "core/support/encoding.hpp"
#include "reading.hpp"

namespace friends4 {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

std::string times(int count, const std::string& text) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

TEST(ReaderEdges, TellsRowsFromAProgramsNames) {
  expect_all_read_as("AB/CD", {R"(List.of("ab", "cd"))",
                               "['ab', 'cd']",
                               "2\t2\t[ab, cd]\t0",
                               R"(["ab/cd"])",
                               R"({"data": ["AB CD"]})",
                               R"(board = "AB/CD")",
                               R"(board = "ab/cd")",
                               "print(solution(m, n, board))\nAB\nCD",
                               "cells[ROW]\n\nAB\nCD",
                               "f(ONE, FOUR)\n\nAB\nCD",
                               "[board]\nAB\nCD",
                               "[x, y1]\n\nAB\nCD",
                               "path = \"ef/gh\"\n\nAB\nCD",
                               "print(\"hello\")\nAB\nCD",
                               "[AB// top\nCD/* floor */]",
                               "[AB,/**/CD]",
                               "/* one\n   two */\nAB\nCD",
                               "x = 1 # [EF, GH]\nAB\nCD",
                               R"({"board": ["AB", "CD"], "more": ["several", null]})",
                               R"({"input": "", "board": ["AB", "CD"]})",
                               R"("[""AB"", ""CD""]")"});
  expect_all_read_as(
      "A/B", {R"("[""A"",""B""]")", R"([""A"" ""B""])", "x = ['A', 'B']", "[2, 1, ['A', 'B']]",
              "f(['A', 'B'])", "[2, 1, 'A', 'B']", "{'k': 1, ['A', 'B']}"});
  expect_errors({{R"(["ab", null])", "the name null among"},
                 {R"({"data": ["AB", null]})", "the name null among"},
                 {R"(["AB", 12, "CD"])", "'1' at line 1, column 8"},
                 {"[\nrow: AB,\nCD]", "line 2 has a label within a list"},
                 {"[\"AB\",\n\"CD\" x=]", "opens at line 1 has ':' or '=' among its rows"},
                 {"x(1) \"AB\"", "has the row \"AB\" outside"},
                 {"[['A', 'B'], 'CD']", "mixes rows with lists of cells"},
                 {"[\"AB\",\n\"\"]", "line 2 has a row with no cells"},
                 {"[AB\"", "never closes"},
                 {"board = \"AB\"\n\"CD\"\n\"EF\"", "line 1 may have a row"},
                 {"\n[AB, /* CD]\n", "line 2 opens a comment that never closes"},
                 {"{\"board\": [\"AB\", \"CD\"], \"more\": [\"AB\",\n\"CD\"]}",
                  "line 1 has a list that may be"},
                 {"[ab]\n[cd]\n", "line 1 may have a row"},
                 {R"({"board": "AB?"})", "'?' at line 1, column 14"},
                 {R"({"board": ["ab c"]})", "row 2 on line 1 has 1 cell"}});
}

TEST(ReaderEdges, TakesASizeByAnyOfItsNames) {
  for (const char* size : {"m=3, n=2", "rows=3 columns=2", "height=3\nwidth=2",
                           "cols = 2; rows = 3", "m, n = 3, 2", "3\n2"})
    EXPECT_THAT(read(size + "\nAB\nCD\n"s), HasSubstr("says 3x2 but")) << size;
  expect_all_read_as("AB/CD", {"m = 2\nn = 2\n14\nAB\nCD", "n = 2\nm = 2\nanswer = 7\nAB\nCD",
                               "2 2 ab cd", "2x2 ab cd 0", "m n\n2 2 AB CD",
                               R"({"m": 2, "id": 7, "time": 9, "board": ["AB", "CD"]})", "AB/CD"});
  expect_all_read_as("AB/CD EFG/HIJ",
                     {"f(m=2, n=2, board=['AB', 'CD'])\nEFG\nHIJ", "2 2\nAB\nCD\nid = 3\nEFG\nHIJ",
                      "2 2\n[A, B]\n[C, D]\n\n(1 or 2)\nEFG\nHIJ", "2 2\n['AB', 'CD']\nEFG\nHIJ"});
  expect_all_read_as("AB", {"1 2 AB", "1 2 ab"});
  expect_errors({{"m = 3\nn = 2\n14\nid = 1\nAB\nCD", "line 2 says 3x2"},

                 {"m=3, n=2\nm = 3\nAB\nCD", "line 2 says 3x2"},
                 {"2 0 AB CD", "says 2x0"},
                 {"m = 0\nn = 2\n2 2\nAB\nCD", "says 0x2"},
                 {"0 2 AB CD", "says 0x2"},

                 {"3 2 ['A', 'B']\n['C', 'D']", "says 3x2 but the board is 2x2"}});
}

TEST(ReaderEdges, TellsTitlesFromRows) {
  expect_all_read_as("ABCDE/FGHIJ", {"Input\nABCDE\nFGHIJ",
                                     "Input\nabcde\nfghij",
                                     "The end\nabcde\nfghij",
                                     "Ab cd:\nABCDE\nFGHIJ",
                                     "abcd:\nABCDE\nFGHIJ",
                                     "1234:\nABCDE\nFGHIJ",
                                     "MY BOARD\nABCDE\nFGHIJ",
                                     "Set 12\nABCDE\nFGHIJ",
                                     "Abc\nABCDE\nFGHIJ",
                                     "test\nABCDE\nFGHIJ",
                                     "ABC:\nABCDE\nFGHIJ",
                                     "expected\nABCDE\nFGHIJ",
                                     "a = bcd\nABCDE\nFGHIJ",

                                     "# THE FIRST\nABCDE\nFGHIJ",
                                     "# one two\nABCDE\nFGHIJ",
                                     "ABCDE\nFGHIJ\nafter: ABCDE",
                                     "ABCDE\nFGHIJ\nfinal=ABCDE",
                                     "seven words\nABCDE\nFGHIJ",
                                     "seven 12\nABCDE\nFGHIJ",
                                     "seven = <x>\nABCDE\nFGHIJ",
                                     "it's <seven>\nABCDE\nFGHIJ",
                                     "- ABCDE # the top\n- FGHIJ",
                                     "the A to Z\nABCDE\nFGHIJ",
                                     "Levels: EASY/HARDER\nABCDE\nFGHIJ",
                                     "file: ab/cd\nABCDE\nFGHIJ",
                                     "Case: YES/NO\nABCDE\nFGHIJ",

                                     "A B:\nABCDE\nFGHIJ"});
  expect_all_read_as("AB/CD", {"14\nAB\nCD", "AB\nCD\n***", "AB\nCD\n___\n", "OK then\n\nAB\nCD",
                               "AB\nCD\n\nOK then", "step A\nstep A\nAB\nCD"});
  expect_all_read_as("ABC/DEF", {"ABC\nDEF\n***", "a pair\nabc\ndef", "ab cd\nABC\nDEF"});
  expect_all_read_as("A./BC", {"A #\nB C"});
  expect_all_read_as("AB/CD", {"input: ab/c\nAB\nCD", "\\n\nab\ncd"});
  expect_all_read_as("BOARD", {"BOARD"});
  expect_all_read_as("TEST/CASE", {"TEST\nCASE"});
  expect_all_read_as(".A/BC", {"#A/BC", "# A\nB C", "#A\nBC"});
  expect_errors({{"Aab", "line 1, column 2: both 'A' and 'a'"},
                 {"AbC\nDEF\nBBB", "both 'B' and 'b'"},
                 {"AbcD\nBBBB", "both 'B' and 'b'"},
                 {"ABcd\nCCCC", "both 'C' and 'c'"},
                 {"Ab\nBB", "both 'B' and 'b'"},
                 {"???\nABC\nDEF", "line 1 could be a title"},
                 {"ab c\nabcd", "line 1 could be a title"},
                 {"ab cde\nabcd", "line 1 could be a title"},
                 {"XYZ <- top\nABC\nDEF", "line 1 may have a row"},
                 {"A <- top\nB\nC", "line 1 may have a row"},
                 {"abc\ndef (floor)", "line 2 may have a row"},
                 {"x = A B\nCD\nEF", "line 1 may have a row"},
                 {"f(\"A;B\")\nf(\"C;D\")", "line 1 may have a row"},
                 {"Input: AB/CD/E", "row 3 on line 1 has 1 cell"},
                 {"one: two: AB\nCD\nEF", "line 1 may have a row"},
                 {"2 2 AB", "says 2x2 but the board is 1x2"}});
}

TEST(ReaderEdges, ALabelOrASentenceHidesNoBoard) {
  expect_all_read_as(
      "ABCDE/FGHIJ",
      {"```ABCDE\nFGHIJ```", "```ABCDE/FGHIJ```", "first board\nabcde\nfghij",
       "the first one\nabcde\nfghij", "```plain\nABCDE\nFGHIJ\n```", "Case #1: ABCDE\nFGHIJ",
       "Case #1: ABCDE/FGHIJ", "예 #1: [ABCDE, FGHIJ]", "입력: ABCDE\nFGHIJ", "Row 1: ABCDE\nFGHIJ",
       "ABCDE #1 on top\nFGHIJ", "ABCDE #note: top\nFGHIJ",
       "Source: KAKAO\nABCDE\nFGHIJ\nfrom KAKAO", "author: maria\nABCDE\nFGHIJ",
       "[Problem](https://example.com/1)\n\nABCDE\nFGHIJ", "see ab/cd/ef or TCP/ICMP\nABCDE\nFGHIJ",
       "ABCDE\nFGHIJ\nOutput (1): AB/CD/EF"});
  expect_all_read_as("AB/CD/EF", {"Good one: AB/CD/EF", "```plain\nab\ncd\nef"});
  expect_all_read_as("AB/CD EF/GH",
                     {"AB,CD,\nEF,GH,", "AB/CD,\nEF/GH", "AB,CD\nEF,GH", "AB,CD,\n\nEF,GH"});
  expect_all_read_as("AB/CD EF/GH", {"Board 1: AB;CD\n\nEF\nGH"});
  for (const std::string title : {"try EFG/HIJ too", "Case 1: EFG HIJ KLM", "Semifinal: EFG, HIJ",
                                  "Name: EFG/HIJ", "Type: BFS, DFS, DP", "f(ONE, TWO)"}) {
    EXPECT_THAT(read("AB\nCD\n\n" + title), HasSubstr("line 4 may have a board beside other text"))
        << title;
  }
  EXPECT_EQ(read("AB\nCD\n\nsome more words"), "AB/CD");
  EXPECT_EQ(read("AB\nCD\n\nTags: BFS DFS"), "AB/CD");
  expect_errors({{"AB\nCD\n\ntry AB/CD/EF, or GH/IJ", "line 4 may have a board"},
                 {"solve(\"AB/CD/EF\")", "line 1 may have a board"},
                 {"Example (answer 0): AB/CD/EF", "line 1 may have a board"},
                 {"Input (expected 0): AB\nCD\nEF", "line 1 may have a row"},
                 {"Source: alice\nabcde\nfghij", "line 1 may have a row"},
                 {"abc\ndef\nfloor: ghi", "line 3 may have a row"},
                 {"AB/CD/\nEF/GH", "line 2 may go on"},
                 {"abc\ndef thanks", "line 2 could be a title"},
                 {"AB, CD,\nEF, GH", "line 2 may go on with the board above"}});
}

TEST(ReaderEdges, CountsTheCellsOfASpreadsheet) {
  expect_all_read_as("A./BC", {"A;\nB;C", "|A||\n|B|C|", "| A |  |\n| B | C", "A\t\t\nB\tC"});
  expect_all_read_as("..A/BCD", {"\t\tA\nB\tC\tD", ",,A\nB,C,D"});
  expect_all_read_as(".AB/CDE", {"\tA\tB\nC\tD\tE"});
  expect_all_read_as("A/B", {"\tA\n\tB", "|A|\n|B|", "|A\n|B"});
  expect_errors(
      {{"|A|\n|B|C|\n|D|E|", "line 1 has 1 cell"}, {"A,가,C\nD,E,F", "'가' at line 1, cell 2"}});
}

TEST(ReaderEdges, NamesLinesAndColumns) {
  expect_errors({{"AB\nA\nAB", "line 2 has 1 cell"},
                 {"AB/A/AB", "row 2 on line 1"},
                 {"Z2x2\nAB", "'2' at line 1"},
                 {"- A?C", "line 1, column 4"},
                 {"  A?C", "line 1, column 4"},
                 {"Input: A?C\nDEF", "line 1, column 9"},
                 {"ABC/DEF/G?I", "line 1, column 10"},
                 {"[ABC]\n[.EF]", "block at line 1, column 2"},
                 {"[A, B]\n[., D]", "block at line 1, cell 1"},
                 {"AB\nCD\n\nEF\nGH\n\n?A", "line 7, column 1"},
                 {"AB\r\nCD\r\n\r\n?A", "line 4, column 1"},
                 {"AB\nCD\n\n[AB, ?A]", "line 4, column 6"},
                 {"AB\nCDE\nF\n", "line 2 has 3 cells"},
                 {"AB\nCDXEF\n", "line 2 has 5 cells"},
                 {"AB\r\nCDE\n\n", "line 2 has 3 cells"},
                 {"A\nBC", "line 2 has 2 cells"}});
  EXPECT_EQ(read("AB\nA\nAB").substr(0, 6), "line 2");
  EXPECT_EQ(read("AB\nC").substr(0, 6), "line 2");
  EXPECT_EQ(read("[\"\"]").substr(0, 6), "line 1");
  EXPECT_THAT(read("{\"a\": [\"AB\", \"CD\"], \"b\": [\"AB\",\n\"CD\"]}"), HasSubstr("line 1"));
}

TEST(ReaderEdges, FollowsTheLayoutBetweenRows) {
  expect_all_read_as(
      "AB/CD EF/GH",
      {"AB/CD\n\nEF\nGH", "AB/CD\nnext one\nEF\nGH", "AB\nCD\n\nEF/GH", "AB\n\nCD\n\nEF/GH",
       "AB\n\nCD\n\n# next\nEF\nGH", "AB\n\nCD\n\n\nOK then\nstill more\nEF\nGH",
       "AB\n CD\n\nEF/GH", "f(\"AB\")\nf(\"CD\")\n\n['EF', 'GH']", "top: XY\n['AB', 'CD']\nEF\nGH",
       "Input: AB\nCD\n\nEF\nGH", "OK then\n\nfirst one\nAB\n\nCD\n\n\nEF\nGH"});
  expect_all_read_as("AB/CD EF", {"AB\n\nCD\n\n\n1 2\nOK then\n\nEF"});
  for (const char* lone :
       {"AB\n14\nCD", " AB\n CD\n['EF', 'GH']\nAB", "AB\n['CD', 'EF']", "AB\nCD\nthat is all\nEF",
        "['AB', 'CD']\n\nEF", "2 2\nAB\nCD\n\nEF", "2 2\n AB\n CD\n\nEF"})
    EXPECT_THAT(read(lone), HasSubstr("could be a note or a board")) << lone;
  expect_all_read_as("AB/CD/EF/GH", {"AB\n---\nCD\nEF\nGH", "4 2\nAB\n\nCD\nEF\n\nGH"});
  expect_all_read_as("../AB", {"##\nAB", "\n##\nAB", "# one\n\n##\nAB"});
  expect_all_read_as(".", {"#", "\n#", "# one\n\n#"});
  expect_errors({{"AB/CD\nEF\nGH", "line 1 has separators"},
                 {"AB\n---\nCD\n---\nEF\nGH", "line 6 has no ruler above it"},
                 {"AB\n\nCD\n\nEF <- here", "line 5 may have a row"},
                 {"AB\n\n\nCD <- here", "line 4 may have a row"},
                 {"AB\n\nCD\nEF <- here", "line 4 may have a row"},
                 {"3 2\nAB\nCD\nEF <- here", "line 4 may have a row"},
                 {"AB <- top\n\nCD\n\nEF", "line 1 may have a row"},
                 {"top: AB\n???\nCD\nEF", "line 1 may have a row"},
                 {"AB\nboard = \"CD\"", "line 2 may have a row"},
                 {" AB\n CD\n\nEF", "line 4 could be a note or a board of one row"}});
}

TEST(ReaderEdges, ThePlainPathKeepsTheSameRules) {
  expect_all_read_as("AB/CD/EF", {"Input: AB\nCD\nEF\n", "AB\r\nCD\r\nEF\r\n"});
  expect_errors({{"XY <- top\nAB\nCD\n", "line 1 may have a row"},
                 {"AB/CD\nEF\nGH\n", "line 1 has separators"},
                 {"ab c\nABC\nDEF\n", "line 1 could be a title"}});
}

TEST(ReaderEdges, TakesAllUpToItsLimits) {
  EXPECT_EQ(read(times(64, "[") + "\"AB\"" + times(64, "]")), "AB");
  EXPECT_THAT(read(times(65, "[")), HasSubstr("more than 64 deep"));
  for (const char* fence : {"```", "``` "})
    EXPECT_EQ(read(times(16000, fence) + "\nAB\nCD"), "AB/CD");
  const std::string wide(max_side, 'A');
  for (const std::string& text : {times(2, wide + "\n"), times(2, wide + "\r\n"),
                                  "[\"" + times(max_side, "A , ") + "\", " + wide + "]"})
    EXPECT_EQ(parse_boards(text).at(0).size(), (Size{2, max_side}));
  for (const std::string& text : {times(max_side, "AB\n"), "[" + times(max_side, "AB,") + "]"})
    EXPECT_EQ(parse_boards(text).at(0).size(), (Size{max_side, 2}));
  expect_errors({{times(max_side + 1, "AB\n"), "line 4097 is one row too many"},
                 {times(2, wide + "A\n"), "line 1 has too many cells"},
                 {"AB" + times(65534, " ") + "\nCD", "line 1 is 64 KB or longer"}});
  EXPECT_EQ(read("AB" + times(65533, " ") + "\nCD"), "AB/CD");
}

// The text comes in chunks of 64 KB, and the fast path must not take a chunk's end for a board's.
TEST(ReaderEdges, ABoardMayLieAcrossChunks) {
  for (const int width : {1, 2, 15, 31}) {
    const std::string row = std::string(width, 'A') + '\n';
    for (int blanks = 61430; blanks < 61430 + 34; ++blanks) {
      const auto boards = parse_boards(std::string(blanks, '\n') + times(4000, row));
      ASSERT_EQ(boards.size(), 1U);
      ASSERT_EQ(boards[0].rows(), 4000);
    }
  }
}

TEST(Reader, RefusesRowsThatCodeRepeatsOrJoins) {
  for (const char* text :
       {R"(["AAAA"] * 4)", R"(* ["AAAA"] * 4)", R"(["aaaa"] * 4)", "[AAAA] * 4", "[\"AAAA\"]\t* 4",
        R"(b = 4*["AAAA"])", R"(["AB"*2, "CD"*2])", R"([["A", "A"]] * n)",
        R"(vector<string> board(4, "AAAA");)", R"(vector<string> b(4, string(4, 'A'));)",
        R"(Array(4).fill("AAAA"))", R"(Collections.nCopies(4, "AAAA"))", R"(["AAB"] + ["AAC"])",
        R"(top + ["AAC", "AAB"])", R"(["AAB"].concat(["AAC"]))", R"(["AAAA" for _ in range(4)])",
        "[\"AAAA\"] *\n4", R"(solution(4, 4, ["A".repeat(4)]))"}) {
    std::istringstream input(text);
    EXPECT_THAT([&] { BoardReader(input, "").next(); },
                testing::ThrowsMessage<InvalidBoard>(
                    testing::HasSubstr("line 1 has code that repeats or joins")))
        << text;
  }
  expect_all_read_as("AB/CD", {R"(* ["AB", "CD"])", R"(*["AB", "CD"]*)", R"(**["AB", "CD"]**)",
                               R"(const char* b[] = {"AB", "CD"};)",
                               R"(int k = 2 * v[i] + j; auto b = {"AB", "CD"};)"});
}

TEST(Reader, RefusesAnEmptyBoardAmongOthers) {
  expect_errors({{"[[\"AB\", \"CD\"],\n[],\n[\"EF\", \"GH\"]]", "line 2 has no rows"},
                 {"[\"AB\", \"CD\"]\n[]\n[\"EF\", \"GH\"]", "line 2 has no rows"},
                 {R"([["AB", "CD"], "", ["EF", "GH"]])", "line 1 has no rows"},
                 {"[\"AB\", \"CD\"],\n[],\n[\"EF\", \"GH\"]", "line 2 has no rows"},
                 {R"([["AB", "CD"], ""])", "has an empty string"},
                 {R"([[], ["EF", "GH"]])", "line 1 has no rows"},
                 {R"([{"board": []}, {"board": ["EF", "GH"]}])", "line 1 has no rows"}});
  expect_all_read_as("AB/CD", {R"({"tags": [], "board": ["AB", "CD"]})"});
}

TEST(Encoding, GivesUtf8WithoutAMarkAndReplacesWhatIsBroken) {
  EXPECT_EQ(decode_file("\uFEFFab"), "ab");
  EXPECT_EQ(decode_file("ab"), "ab");
  EXPECT_EQ(decode_file("a\0"s), "a");
  EXPECT_EQ(decode_file("a\0\0\xAC"s), "a가");
  EXPECT_EQ(decode_file("\xFE\xFF\0a"s), "a");
  EXPECT_EQ(decode_file("a\xFFzz"), "a\uFFFDzz");
  EXPECT_EQ(decode_file("a\0\0\xDCz\0"s), "a\uFFFDz");
}

}  // namespace
}  // namespace friends4
