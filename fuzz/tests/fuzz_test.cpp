#include <friends4/friends4.hpp>

#include "core/tests/program_test.hpp"
#include "fuzz/board_bytes.hpp"
#include "fuzz/libfuzzer_log.hpp"
#include "fuzz/mutator.hpp"

namespace friends4::fuzz {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using testing::ElementsAre;

// Users keep corpora, so these never change.
TEST(BoardBytes, KeepTheirMeaning) {
  EXPECT_THAT(decode_board("").to_rows(), ElementsAre("A"));
  EXPECT_THAT(decode_board("\0\1\2\1\3\0\1\xFF\0"s).to_rows(), ElementsAre("E.E", "D.D"));
  EXPECT_EQ(decode_board("\7\5\3\0\0\x09"s), Workload("deep").board({6, 4}, 9));
  EXPECT_EQ(decode_board("\6\5\3\3\0\x09"s), Workload("random-4").board({6, 4}, 9));
}

TEST(BoardBytes, EncodeAnyBoard) {
  const Board board = Board::from_rows({"Z.", "AQ"});
  EXPECT_EQ(decode_board(encode_board(board, 2)), board);
  EXPECT_EQ(encode_board(board, 2),
            "\xF4"
            "board2\n\2\1\0\1\0\0\x19\x10\xFF"s);
  const Board tall = Workload("random-3").board({4096, 4}, 1);
  EXPECT_EQ(decode_board(encode_board(tall, 200)), tall);
  EXPECT_EQ(decode_solver(encode_board(tall, 200)), 200U);
}

TEST(Mutator, KeepsToItsBoundsAndReachesThem) {
  for (const Bounds bounds :
       {Bounds{2, 2, 30, 30}, Bounds{1, 1, 200, 64, true, 2000, most_cells}, Bounds{5, 7, 5, 7}}) {
    Mutator::Rows rows(5, "AAAAAAA");
    bool reached = false;
    for (unsigned seed = 0; seed < 3000; ++seed) {
      Mutator mutator(rows, seed * 2654435761U, bounds);
      const Board board = Board::from_rows(rows = seed % 9 == 0 ? mutator.crossed({"AB", "CD"})
                                                                : mutator.mutated());
      ASSERT_TRUE(board.rows() >= bounds.least_rows && board.rows() <= bounds.most_rows);
      ASSERT_TRUE(board.columns() >= bounds.least_columns &&
                  board.columns() <= bounds.most_columns);
      ASSERT_TRUE(bounds.empty_cells || board.block_count() == board.rows() * board.columns());
      reached |= board.size() == Size{bounds.most_rows, bounds.most_columns};
    }
    EXPECT_TRUE(reached) << bounds.most_rows;
  }
}

TEST(LibFuzzerLog, TheRecommendedDictionaryIsNoStatus) {
  EXPECT_EQ(read_status(
                "#9\tDONE   cov: 12 ft: 30\n###### Recommended dictionary.\n\" cov: \" # Uses: 1\n")
                .edges,
            12);
}

class Fuzz : public ProgramTest {
 protected:
  support::Exit fuzz(const std::string& build, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(),
                     {"fuzz", "--state", "my state", "--prebuilt", FUZZ_BUILD "/" + build});
    const std::string overlaps_counted_twice = "6";
    return friends4(arguments, {{"FRIENDS4_FAULT", overlaps_counted_twice}});
  }
};

TEST_F(Fuzz, AFindingIsMinimisedExplainedAndReplayed) {
  const support::Exit found =
      fuzz("planted", {"solve", "--seconds", "100", "--from-nothing", "--markdown", "md"});
  EXPECT_THAT(found,
              Exits(1, AllOf(HasSubstr("planted breaks"), HasSubstr("first differs in round 1"),
                             Not(HasSubstr("check_input")), HasSubstr("TEST("),
                             testing::ContainsRegex("The board .(2x3|3x2)"))));
  const std::string start = "fuzz replay '";
  std::string file = found.out.substr(found.out.find(start) + start.size());
  file.resize(file.find('\''));
  EXPECT_THAT(read("md"), AllOf(HasSubstr("### Fuzzing: a finding"), HasSubstr("    Replay: ")));
  EXPECT_THAT(read(file + ".txt"), HasSubstr("TEST("));
  EXPECT_THAT(fuzz("planted", {"replay", file}), Exits(1, HasSubstr("solve FAILED")));
  EXPECT_THAT(fuzz("bin", {"replay", file}), Exits(0, HasSubstr("solve ok")));
}

TEST_F(Fuzz, MergeKeepsOneOfEqualInputs) {
  const std::string wide = std::string(5000, 'A') + "\n";
  write("other machine/parse/first", wide + std::string(300, '\n'));
  write("other machine/parse/second", wide + std::string(300, '\n'));
  EXPECT_THAT(fuzz("bin", {"merge", "other machine"}), Exits(0, HasSubstr("2 inputs pruned to 1")));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "my state/corpus/parse"), {}), 1);
}

TEST_F(Fuzz, BadUsageExitsWith2) {
  EXPECT_THAT(fuzz("bin", {"slove"}), Exits(2, HasSubstr("parse")));
  EXPECT_THAT(fuzz("bin", {"replay", "missing"}), Exits(2, HasSubstr("missing: cannot read")));
  EXPECT_THAT(fuzz("bin", {"merge", "missing"}), Exits(2, HasSubstr("missing: no such folder")));
}

}  // namespace
}  // namespace friends4::fuzz
