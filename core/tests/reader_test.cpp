#include <random>
#include <utility>

#include "reading.hpp"

namespace friends4 {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Reader, ReadsRowsHoweverTheyWereSaved) {
  expect_all_read_as("ABC/DEF", {"ABC\nDEF\n", "ABC\nDEF", "ABC\r\nDEF\r\n", "ABC\rDEF\r",
                                 "ABC\r\r\nDEF\r\r\n", "abc\ndef\n", "\uFEFFABC\nDEF\n",
                                 "\n\n  ABC \n\tDEF\u00A0\n\n", "ABC\n\nDEF\n", "ABC\nDEF\n\x1A",
                                 "\xFF\xFE"
                                 "A\0B\0C\0\n\0D\0E\0F\0"s,
                                 "\0A\0B\0C\0\n\0D\0E\0F"s});
}

TEST(Reader, ReadsSeparatedCells) {
  expect_all_read_as("ABC/DEF", {"A B C\nD E F\n", "A,B,C\nD,E,F\n", "A;B;C;\nD;E;F\n",
                                 "A\tB\tC\nD\tE\tF\n", "\"A\",\"B\",\"C\"\n\"D\",\"E\",\"F\"\n",
                                 "| A | B | C |\n|---|---|---|\n| D | E | F |\n",
                                 "['A', 'B', 'C']\n['D', 'E', 'F']\n"});
  expect_all_read_as("..C./A.BD", {",,C,\nA,,B,D\n", "\t\tC\t\nA\t\tB\tD\n", "# # C #\nA # B D\n"});
}

TEST(Reader, ReadsSizesTitlesAndComments) {
  expect_all_read_as(
      "ABC/DEF", {"2 3\nABC\nDEF\n", "2\n3\nABC\nDEF\n", "2x3\nABC\nDEF\n", "1\n2 3\nABC\nDEF\n0\n",
                  "m = 2\nn = 3\nABC\nDEF\n", "Example 1:\nABC\nDEF\n", "Board\nABC\nDEF\n",
                  "TEST 1\nABC\nDEF\n", "예제 입력\nABC\nDEF\n", "# Bob's board\nABC\nDEF\n",
                  "Example 1 (2 rounds)\nABC\nDEF\nAnswer: 0\n", "```text\nABC\nDEF\n```\n",
                  "ABC // top\nDEF # the floor\n", "2 3\nABC\n# within\n\nDEF\n"});
}

TEST(Reader, ANumberAboveRowsInLowerCaseIsNoDamagedRow) {
  expect_all_read_as("ABC/DEF", {"14\nabc\ndef\n"});
}

TEST(Reader, ASizeHoldsAcrossABlankLine) {
  expect_errors({{"3 3\n\nABC\nDEF\n", "line 1 says 3x3 but the board is 2x3"}});
}

TEST(Reader, ReadsListsInAnyLanguage) {
  expect_all_read_as(
      "ABC/DEF",
      {R"(["ABC", "DEF"])",
       "[\n 'ABC', # top\n 'DEF',\n]",
       "[ABC, DEF]",
       "[“ABC”, “DEF”]",
       "ABC/DEF",
       "2 3 ABC DEF 0",
       "\"ABC\",\n\"DEF\"\n",
       R"(vector<string> b{"ABC", /* floor */ "DEF"};)",
       R"(List.of("ABC", "DEF"))",
       R"(String[] b = new String[]{"ABC", "DEF",};)",
       R"(assertEquals(0, solution(2, 3, listOf("ABC", "DEF"))))",
       "m, n, board = 2, 3, ['ABC', 'DEF']",
       R"(solution(n=3, m=2, board=["ABC", "DEF"]))",
       "char b[2][3] = {{'A','B','C'}, {'D','E','F'}};",
       R"([["A","B","C"], ["D","E","F"]])",
       "new char[][]{{'A','B','C'}, {'D','E','F'}}",
       R"({"board": [["A","B","C"], ["D","E","F"]]})",
       "m\tn\tboard\tanswer\n2\t3\t[ABC, DEF]\t0\n",
       "M\tN\tBOARD\tANSWER\n2\t3\t[ABC, DEF]\t0\n",
       "| 2 | 3 | `[\"ABC\", \"DEF\"]` | 0 |",
       R"(2,3,"[""ABC"", ""DEF""]",0)",
       R"(2,3,"  [""ABC"", ""DEF""] ",0)",
       R"({"board": "ABC/DEF"})",
       R"({"board": "ABC\nDEF"})",
       R"({"removed": 0, "rounds": 0, "final": ["ABC", "DEF"]})",
       R"({"tags": ["easy", "1"], "board": ["ABC", "DEF"], "final": ["...", "..."], "n": 3, "m": 2})"});
  expect_all_read_as("A/B", {R"(["A", "B"])", R"({"final": ["A", "B"]})", "A\nB\n"});
}

TEST(Reader, JoinsRowsThatEachHaveTheirOwnWrapping) {
  expect_all_read_as(
      "ABC/DEF",
      {"[list('ABC'), list('DEF')]", R"(vec![String::from("ABC"), String::from("DEF")])",
       "[ABC]\n[DEF]\n", "v.push_back(\"ABC\");\nv.push_back(\"DEF\");\n",
       R"(v.add("ABC"); v.add("DEF");)", "board:\n  - ABC\n  - DEF\n", "> ABC\n> DEF\n"});
  expect_errors({{R"(["WXYZ", null, "WXYZ"])", "line 1 has the name null among its rows"}});
}

TEST(Reader, ReadsManyBoardsInOrder) {
  expect_all_read_as("AB/CD EF/GH", {"AB\nCD\n\nEF\nGH\n", "2 2\nAB\nCD\n2 2\nEF\nGH\n",
                                     "AB\n\nCD\n\n\nEF\n\nGH\n", "One:\nAB\nCD\nTwo:\nEF\nGH\n",
                                     "AB/CD\nEF/GH\n", R"([["AB", "CD"], ["EF", "GH"]])",
                                     "AB\nCD\n[\"EF\", \"GH\"]", "[\"AB\", \"CD\"]\nEF\nGH\n",
                                     R"([[2, 2, ["AB", "CD"], 0], [2, 2, ["EF", "GH"], 0]])"});
}

TEST(Reader, NamesThePlaceAndCauseOfBadText) {
  expect_errors(
      {{"", "no board found"},
       {"only words here\n", "no board found"},
       {"ABC\nAB\nABC\n", "line 2 has 2 cells where the others have 3"},
       {R"(["ABC", "AB", "ABC"])", "row 2 on line 1 has 2 cells"},
       {"AB\nAB\n\nABC\nA?C\n", "'?' at line 5, column 2"},
       {"A B C\nA 1 C\n", "'1' at line 2, cell 2"},
       {"ABC\nA가C\n", "'가' at line 2, column 2"},
       {R"(["ABC", "A?C"])", "'?' at line 1, column 11"},
       {"AAb\nAab\n", "both 'A' and 'a' occur"},
       {"AB\n.B\n", "the block at line 1, column 1 has an empty cell under it"},
       {R"(solution(3, 2, ["ABC", "DEF"]))", "says 3x2 but the board is 2x3; m and n look swapped"},
       {R"({"board": ["ABC", "DEF"], "m": 2, "n": 4})", "says 2x4 but the board is 2x3"},
       {"3 3\nABC\nDEF\n", "line 1 says 3x3 but the board is 2x3"},
       {"AB\nCD\n\n2 2\n", "line 4 states a size, but no board follows"},
       {"\n[\"ABC\", \"DE", "the list that opens at line 2 never closes"},
       {R"(["ABC", "DEF"})", "opens at line 1 is closed by the '}' at line 1"},
       {std::string(100, '['), "more than 64 deep"},
       {"\xFF\xFE"
        "A\0B"s,
        "half a character"}});
}

TEST(Reader, SaysWhyTextIsAmbiguousRatherThanDropARow) {
  expect_errors({{"ABCD\nAB CD\nABCD\n", "line 2 has separators"},
                 {"AB CD\nABCD\n", "line 1 could be a title or a board"},
                 {"ABCD\n1234\nABCD\n", "line 2 could be a title or a damaged row"},
                 {"ABCD\nAB()\nABCD\n", "line 2 could be a title or a damaged row"},
                 {"ABCD\nAB=D\nABCD\n", "line 2 could be a title or a damaged row"},
                 {"ABCD\nABC:\nABCD\n", "line 2 could be a title or a damaged row"},
                 {"ABCD\nAB#?\nABCD\n", "'?' at line 2"},
                 {"ab cd\nabcd\n", "line 1 could be a title or a damaged row"},
                 {"Abcd\nXYZW\n", "line 1 could be a title or a damaged row"},
                 {"AB\nCD\n# note\nEF\nGH\n", "line 3 could be within a board or between two"},
                 {"AB\nCD\n\nEF\n", "line 4 could be a note or a board of one row"},
                 {"AB\n\nCD\nEF\n", "line 4 follows a row directly"},
                 {R"([["AB", "CD"], "EF"])", "outside the list"}});
}

TEST(Reader, NeverDropsARowThatSharesItsLine) {
  expect_all_read_as("ABC/DEF", {"Input: ABC\nDEF\n", "Input: A B C\nD E F\n", "input: abc\ndef\n",
                                 "Input: ABC/DEF\n", "Input: abc/def\n", "2 3\nABC\nDEF\nTHE end\n",
                                 "Method: GREEDY\nABC\nDEF\nResult: XYZ\n"});
  const std::string beside = " may have a row beside other text";
  expect_errors({{"ABC\nDEF  <- here\nGHI\n", "line 2" + beside},
                 {"abc  <- here\ndef\n", "line 1" + beside},
                 {"ABC\nDEF (floor)\n", "line 2" + beside},
                 {"A B C top row\nD E F\n", "line 1" + beside},
                 {"ABC\n\nDEF <- here\n\nGHI\n", "line 3" + beside},
                 {"board = \"ABC\"\nDEF\nGHI\n", "line 1" + beside},
                 {"top: ABC\n\nDEF\n", "line 1" + beside},
                 {"v.add(\"abc\");\nv.add(\"def\");\n", "line 1" + beside},
                 {"Row 1: ABC\nRow 2: DEF\n\nAB\nCD\n", "line 1" + beside}});
}

TEST(Reader, TellsTheRulersOfATableFromThoseBetweenBoards) {
  expect_all_read_as("AB/CD/EF", {"|A|B|\n|--|--|\n|C|D|\n|E|F|\n",
                                  "+-+-+\n|A|B|\n+-+-+\n|C|D|\n+-+-+\n|E|F|\n+-+-+\n"});
  expect_all_read_as(".A./BCD", {"|   | A |   |\n|-|:-:|-|\n| B | C | D |\n"});
  expect_all_read_as("AB/CD EFG/HIJ", {"AB\nCD\n-----\nEFG\nHIJ\n"});
  expect_errors(
      {{"AB\nCD\n-----\nEF\nGH\n", "line 3 could be within a board"},
       {"AB\nCD\n???\nEF\nGH\n", "line 3 could be a damaged row or stand between two boards"}});
}

TEST(Reader, NeitherGuessesNorDropsTheBoardsOfAnObject) {
  expect_all_read_as(
      "AB/CD", {R"({"data": ["AB", "CD"], "final": ["..", ".."]})",
                R"({"colors": ["A", "B"], "board": ["AB", "CD"]})",
                R"({"colors": ["A", "B"], "data": ["AB", "CD"]})",
                R"({"tags": ["DFS", "BFS"], "board": ["AB", "CD"], "meta": {"ids": [1, 2]}})",
                R"({"board": ["AB", "CD"], "expected": {"removed": 0, "final": ["AB", "CD"]}})",
                R"({"results": [["..", ".."], ["..", ".."]], "board": ["AB", "CD"]})",
                R"({"notes": ["some text"], "data": [["A", "B"], ["C", "D"]]})",
                R"({"cases": [{"m": 2, "n": 2, "data": ["AB", "CD"], "tags": ["x", "y"]}]})",
                R"({"tests": [[2, 2, ["AB", "CD"], 0]]})", R"({"data": "AB/CD", "id": "N/A"})",
                R"({"board": "ab/cd"})"});
  const std::string unclear = "has a list that may be a board";
  expect_errors({{R"({"letters": ["A", "B"], "data": ["AB", "CD"]})", unclear},
                 {R"({"first": ["AB", "C?"], "second": ["EF", "GH"]})", unclear},
                 {R"({"board": ["AB", "CD"], "second": ["EF", "GH"]})", unclear},
                 {R"({"board": ["AB", "CD"], "more": {"second": "EF/GH"}})", unclear},
                 {R"({"steps": [["AB", "CD"]], "board": ["AB", "CD"]})", unclear},
                 {R"({"cases": [{"data": ["AB", "CD"], "m": 3, "n": 2}]})", "says 3x2"}});
}

TEST(Reader, RefusesTextWithTwoReadings) {
  const std::string list = "line 1 has a list that may be a board";
  const std::string row = "line 2 could be a board or one more row";
  expect_errors(
      {{"AB\nCD\n\nEND\nthat is all\n", "line 4 could be a note or a board"},
       {"HELLO WORLD\n\nAB\nCD", "line 1 could be a title or a board"},
       {"A;B\nC;D\n;\nA;B\nC;D\nE;F\n", "line 4 may go on with the board above"},
       {"row0 = ['A','A','B']\nrow1 = ['A','A','C']", row},
       {"[\"ABC\"]\n[\"DEF\"]\n", row},
       {"AB\nCD\n\nTag: CCBDE\nAAADE\nAAABF\nCCBBF", "line 4 may have a row after its label"},
       {R"({"board": ["AB", "CD"], "second": ["ef", "gh"]})", list},
       {R"({"first": ["AB", "CD"], "second": ["EF", "GH"]})", list},
       {R"({"id": ["easy"]})", list},
       {R"({"tags": ["easy"]})", "no board found"},
       {"TEST CASE", "no board found"}});
  expect_all_read_as("AB/CD EF/GH",
                     {"A;B\nC;D\n\nE;F\nG;H\n", R"({"data": [["AB", "CD"], ["EF", "GH"]]})"});
  expect_all_read_as("AB/CD END", {"AB\nCD\n\n1 3\nEND\n"});
  expect_all_read_as("A/B CD", {"{\"final\": [\"A\", \"B\"]}\n{\"final\": [\"CD\"]}"});
}

TEST(Reader, SkipsSignsWhereTheyCannotBeARow) {
  expect_all_read_as("AB/CD EFG/HIJ", {"AB\nCD\n?????\nEFG\nHIJ", "!!!!!!\nAB\nCD\n\nEFG\nHIJ"});
  expect_all_read_as("AB/CD", {"???\n\nAB\nCD\n\n???", "2 2\nAB\nCD\n???", "???\n['AB', 'CD']",
                               "???\nFrom KAKAO\nAB\nCD", "AB\nCD\nOutput:\n->\n\nAB\nCD"});
}

TEST(Reader, GivesTheBoardsBeforeAnError) {
  std::istringstream input("AB\nCD\n \n[?F, AB]\n");
  BoardReader reader(input, "f");
  EXPECT_EQ(reader.next(), Board::from_rows({"AB", "CD"}));
  EXPECT_THAT([&] { reader.next(); }, ThrowsMessage<InvalidBoard>(HasSubstr("f: '?' at line 4")));
}

// A look for a comment at each '#' would make this take minutes, and the test time out.
TEST(Reader, ReadsWideRowsOfSpacedHashes) {
  std::string row;
  for (int cell = 1; cell < max_side; ++cell) row += "# ";
  std::string text;
  for (int count = 0; count < 200; ++count) text += row + "A\n";
  EXPECT_EQ(parse_boards(text).at(0).block_count(), 200);
}

TEST(Reader, ABareHashAmongCommentsIsOneOfThem) {
  expect_all_read_as("AB/CD", {"# one\n#\n# two\nAB\nCD\n", "#\n# one\n#\nAB\nCD\n",
                               "#####\n# one\n#####\nAB\nCD\n"});
  expect_all_read_as("../AB", {"# one\n##\nAB\n"});
}

// Each form, with a row's text in place of @.
struct Form {
  std::string start, between_cells, row, end;
};

TEST(Reader, DecoratedBoardsComeBackTheSameOrNotAtAll) {
  const std::vector<Form> forms{{"", "", "@\n", ""},
                                {"", " ", "@\n", ""},
                                {"", ",", "@\n", ""},
                                {"", " | ", "| @ |\n", ""},
                                {"[\n", "", "\"@\",\n", "]\n"},
                                {"{\"board\": [\n", "", "'@',\n", "]}\n"}};
  const std::vector<std::string> lines{"Example 2:", "the next one", "-----",       "=====", "???",
                                       "# a note",   "// a note",    "# a\n#\n# b", "예제"};
  const std::vector<std::string> labels{"Input: ", "row 1: ", "top -> "};
  const std::vector<std::string> notes{"  <- here", " (floor)", " // note", " # note"};
  std::mt19937 random(1);
  const auto any = [&](const auto& choices) { return choices[random() % choices.size()]; };
  int accepted = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string text;
    std::string expected;
    const Form form = any(forms);
    for (int count = 1 + static_cast<int>(random() % 3); count > 0; --count) {
      const Size size{static_cast<int>(2 + random() % 3), static_cast<int>(2 + random() % 4)};
      // A line of words between two rows is a title, so within a board only signs may stand alone.
      text += text.empty() ? "" : random() % 2 == 0 ? "\n" : any(lines) + "\n";
      text += (random() % 3 == 0 ? any(lines) + "\n" : "") + form.start;
      bool first = true;
      for (const std::string& row : Workload("random-3").board(size, random()).to_rows()) {
        std::string cells(1, row[0]);
        for (const char cell : row.substr(1)) cells += form.between_cells + cell;
        std::string line = std::string(form.row).replace(form.row.find('@'), 1, cells);
        if (random() % 12 == 0) line.insert(line.size() - 1, any(notes));
        if (!first && random() % 20 == 0) text += lines[2 + random() % 5] + "\n";
        text += (std::exchange(first, false) && random() % 8 == 0 ? any(labels) : "") + line;
        expected += row + '/';
      }
      text += form.end;
      expected.back() = ' ';
    }
    expected.pop_back();
    const std::string got = read(text);
    if (got.find_first_not_of("ABC/ ") == std::string::npos) {
      ASSERT_EQ(got, expected) << text;
      ++accepted;
    }
  }
  EXPECT_GT(accepted, 2000);
}

TEST(Reader, ReadsBackWhatIsPrinted) {
  std::vector<Board> boards;
  std::string text;
  for (const Size size : {Size{1, 5}, Size{1, 5}, Size{3, 5}, Size{1, 5}, Size{4, 1}, Size{1, 1},
                          Size{9, 17}, Size{300, 300}}) {
    boards.push_back(Workload("random-26").board(size, boards.size()));
    text += to_text(boards.back()) + "\n";
  }
  EXPECT_EQ(parse_boards(text), boards);
}

class Endless : public std::streambuf {
 public:
  Endless(std::string start, std::string again)
      : text_(std::move(start)), again_(std::move(again)) {}

 private:
  int_type underflow() override {
    if (gptr() != nullptr) text_.clear();
    while (text_.size() < 4096) text_ += again_;
    setg(text_.data(), text_.data(), text_.data() + text_.size());
    return traits_type::to_int_type(text_[0]);
  }

  std::string text_;
  std::string again_;
};

TEST(Reader, RefusesAnOversizedBoardWithoutReadingToItsEnd) {
  for (const auto& [start, again] :
       {std::pair{"", "A"}, {"", "AB\n"}, {"[", "\"AB\","}, {"[\"", "A"}, {"[", "['A','B'],"}}) {
    Endless text(start, again);
    std::istream input(&text);
    BoardReader reader(input, "endless");
    EXPECT_THAT([&] { reader.next(); }, ThrowsMessage<InvalidBoard>(HasSubstr("at most 4096")))
        << again;
  }
}

TEST(Reader, StreamsAListOfBoards) {
  Endless text("[", R"(["AA", "AA"],)");
  std::istream input(&text);
  BoardReader reader(input, "endless");
  for (int count = 0; count < 10000; ++count) ASSERT_EQ(solve(reader.next().value()).removed, 4);
}

}  // namespace
}  // namespace friends4
