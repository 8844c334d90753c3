#include <friends4/friends4.hpp>

#include "core/tests/program_test.hpp"
#include "fuzz/board_bytes.hpp"
#include "fuzz/libfuzzer_log.hpp"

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
  EXPECT_EQ(decode_board(encode_board(board, "\x17")), board);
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
  const support::Exit found = fuzz("planted", {"solve", "--seconds", "100"});
  EXPECT_THAT(found,
              Exits(1, AllOf(HasSubstr("planted breaks"), HasSubstr("check_input"),
                             HasSubstr("TEST("), testing::ContainsRegex("The board .(2x3|3x2)"))));
  const std::string start = "fuzz replay '";
  std::string file = found.out.substr(found.out.find(start) + start.size());
  file.resize(file.find('\''));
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
