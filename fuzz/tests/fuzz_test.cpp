#include <friends4/friends4.hpp>

#include "core/support/json_file.hpp"
#include "core/tests/program_test.hpp"
#include "fuzz/boards/board_bytes.hpp"
#include "fuzz/boards/large_board.hpp"
#include "fuzz/boards/mutator.hpp"
#include "fuzz/engine/libfuzzer_log.hpp"
#include "props/tests/faults/faults.hpp"

namespace friends4::fuzz {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using testing::ContainsRegex;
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

TEST(LargeBoards, KeepTheirMeaning) {
  EXPECT_EQ(read_large_board("deep 9x600 5 whole 3\n")->board(),
            Workload("deep").board({9, 600}, 5));
  EXPECT_THAT(read_large_board("random-1 3x3 0 ragged 0")->board().to_rows(),
              ElementsAre("A..", "AA.", "AAA"));
  EXPECT_THAT(read_large_board("random-1 2x2 0 stray 0")->board().to_rows(),
              ElementsAre("AZ", "AA"));
  EXPECT_FALSE(read_large_board("random-1 4097x1 0 whole 0"));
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
      ASSERT_TRUE(bounds.allows_empty_cells ||
                  board.block_count() == board.rows() * board.columns());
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

TEST(LibFuzzerLog, ACauseIsTheKindAndTheFirstLineOfOurs) {
  const std::string stack = R"(
    #0 0x4a in operator new[](unsigned long) (/my src/bin/fuzz-solve+0x4a)
    #1 0x4b in std::vector<char>::resize() /usr/include/c++/12/bits/vector.tcc:12:3
    #2 0x4c in mark() /my src/kernels.hpp:31:9
    #3 0x4d in play_grid() /my src/grid.cpp:70:10 (fuzz-solve+0x4d)
)";
  const auto cause = [&](const std::string& summary) {
    return read_failure("==1==ERROR: something" + stack + "SUMMARY: " + summary + "\n").cause;
  };
  EXPECT_EQ(cause("AddressSanitizer: 8 byte(s) leaked in 1 allocation(s)."),
            "leak in kernels.hpp:31");
  EXPECT_EQ(cause("AddressSanitizer: SEGV /my src/kernels.hpp:31"), "SEGV in kernels.hpp:31");
  EXPECT_EQ(cause("libFuzzer: timeout"), "timeout in grid.cpp");
  EXPECT_EQ(read_failure("FAILED: it differs: 3 and 4\n").cause, "it differs");
  EXPECT_EQ(read_failure("ParseDictionaryFile: error in line 1").cause, "");
}

class Fuzz : public ProgramTest {
 protected:
  support::Exit fuzz(const std::string& programs, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(),
                     {"fuzz", "--state", "my state", "--prebuilt", BUILDS "/" + programs});
    return friends4(arguments, variables);
  }
  support::Exit fuzz_with(long faults, const std::vector<std::string>& arguments) {
    variables["FRIENDS4_FAULTS"] = std::to_string(faults);
    return fuzz(faults == planted::race_at_3_rows ? "threads/planted" : "fuzz/planted", arguments);
  }

  std::vector<std::string> files_in(const std::string& part) {
    std::vector<std::string> names;
    for (const fs::path& file : fs::directory_iterator(folder / "my state" / part))
      names.push_back(file.filename());
    return names;
  }

  static std::string input_for_grid(Size size) {
    constexpr std::size_t grid = 3;
    return encode_board(Workload("random-3").board(size, 1), grid);
  }

  std::map<std::string, std::string> variables;
};

TEST_F(Fuzz, AFindingIsMinimisedExplainedAndReplayed) {
  const std::vector<std::string> search{"solve",      "--seconds", "100",     "--from-nothing",
                                        "--markdown", "md",        "--junit", "xml"};
  EXPECT_THAT(fuzz_with(planted::overlaps_counted_twice, search),
              Exits(1, AllOf(HasSubstr("grid breaks"), HasSubstr("first differs in round 1"),
                             Not(HasSubstr("check_input")),
                             Not(ContainsRegex("solve +[0-9]+ +0 +[0-9]+ +[0-9]+ ")),
                             HasSubstr("TEST("), ContainsRegex("The board .(2x3|3x2)"))));
  const std::string name = "solve-grid-breaks-the-answer-equals-the-model-s";
  const std::string file = "my state/findings/" + name;
  EXPECT_THAT(read("md"),
              AllOf(HasSubstr("### Fuzzing found 1 fault"), HasSubstr(" fuzz replay '" + file)));
  EXPECT_THAT(read("xml"), HasSubstr("<failure message=\"Finding: grid breaks &#34;"));
  EXPECT_THAT(read(file + ".txt"), HasSubstr("TEST("));
  EXPECT_THAT(fuzz("fuzz/planted", {"replay", file}), Exits(1, HasSubstr("solve FAILED")));
  EXPECT_THAT(fuzz("fuzz/bin", {"replay", "my state/findings"}), Exits(0, file + ": solve ok\n"));

  EXPECT_THAT(fuzz("fuzz/planted", search), Exits(1, HasSubstr("also found by an earlier run")));
  EXPECT_THAT(files_in("findings"), testing::UnorderedElementsAre(name, name + ".txt"));

  // Another fault with the same cause.
  const std::string first = read(file);
  EXPECT_THAT(fuzz_with(planted::letter_as_empty_marker, search),
              Exits(1, HasSubstr(file + "-2'")));
  EXPECT_EQ(read(file), first);
  EXPECT_GE(files_in("failed").size(), 2U);
}

struct Kind {
  planted::Fault fault;
  std::string target;
  std::string cause;
  std::string smallest;
};

std::ostream& operator<<(std::ostream& out, const Kind& kind) { return out << kind.cause; }

class FuzzKinds : public Fuzz, public testing::WithParamInterface<Kind> {};

TEST_P(FuzzKinds, AreFoundAndMinimised) {
  const Kind& kind = GetParam();
  const bool is_timeout = kind.cause.starts_with("timeout");
  EXPECT_THAT(fuzz_with(kind.fault, {kind.target, "--seconds", "200", "--using", "grid", "--jobs",
                                     "1", "--seed", "1", "--from-nothing", "--",
                                     is_timeout ? "-timeout=1" : "-timeout=100"}),
              Exits(1, AllOf(HasSubstr("Finding: " + kind.cause),
                             HasSubstr("The board (" + kind.smallest + ")"))));
  EXPECT_EQ(files_in("findings").size(), 2U);
}

INSTANTIATE_TEST_SUITE_P(
    , FuzzKinds,
    testing::Values(Kind{planted::race_at_3_rows, "threads", "data race in grid.cpp", "3x3"},
                    Kind{planted::leak_at_4_rows, "solve", "leak in faults.hpp:", "4x3"},
                    Kind{planted::greed_at_8_rows, "solve", "out-of-memory in grid.cpp", "8x3"},
                    Kind{planted::letter_as_empty_marker, "laws", "grid breaks \"", "2x2"},
                    Kind{planted::overflow_beyond_512x32, "large", "heap-buffer-overflow",
                         "513x33"}),
    [](const auto& each) { return std::to_string(each.index) + "_" + each.param.target; });

INSTANTIATE_TEST_SUITE_P(
    InRealTime, FuzzKinds,
    testing::Values(Kind{planted::slow_at_6_rows, "solve", "timeout in grid.cpp", "6x3"},
                    Kind{planted::hang_at_7_rows, "solve", "timeout in grid.cpp", "7x3"}));

TEST_F(Fuzz, FindsAPairWhoseSecondBoardIsTooLarge) {
  EXPECT_THAT(fuzz_with(planted::second_of_pair_unchecked, {"batches", "--seconds", "200", "--jobs",
                                                            "1", "--seed", "1", "--from-nothing"}),
              Exits(1, ContainsRegex("batches .* FAILED")));
}

TEST_F(Fuzz, ATargetThatIsNotThereHasNotPassed) {
  EXPECT_THAT(fuzz("fuzz/planted", {"solve", "parse"}),
              Exits(2, HasSubstr("no fuzz target is called 'parse'")));
}

TEST_F(Fuzz, AHangFailsAReplay) {
  EXPECT_THAT(fuzz_with(planted::hang_at_7_rows,
                        {"replay", write("solve-x", input_for_grid({7, 3})), "--", "-timeout=1"}),
              Exits(1, AllOf(HasSubstr("solve FAILED"), HasSubstr("timeout"),
                             HasSubstr("The board (7x3)"))));
}

TEST_F(Fuzz, KeepGoingGivesAFindingForEachFault) {
  for (const int rows : {4, 5, 8}) {
    for (const int columns : {3, 4})
      write("my state/corpus/solve/" + to_text(Size{rows, columns}),
            input_for_grid({rows, columns}));
  }
  const long faults =
      planted::leak_at_4_rows | planted::overflow_at_5_rows | planted::greed_at_8_rows;
  EXPECT_THAT(fuzz_with(faults, {"solve", "--keep-going", "--seconds", "500", "--jobs", "1",
                                 "--seed", "7", "--json", "out", "--", "-runs=0"}),
              Exits(1, HasSubstr("--seed 7 --jobs 1")));
  const auto json = support::Json::parse(read("out"));
  EXPECT_EQ(json["findings"].size(), 3U);
  EXPECT_GT(json["targets"][0]["runs"], 0);
  EXPECT_EQ(files_in("findings").size(), 6U);
}

TEST_F(Fuzz, ASavedInputIsRunWhole) {
  // Cut to the usual length, this board of 8 rows would lose the changes that make its squares.
  std::string input = "\x1E\x07\x01\x19\0\x01"s + std::string(3 * longest_input, '\0');
  for (const char cell : "\0\1\10\11"s) input += {cell, 0, 'X' - 'A'};
  write("my state/corpus/solve/long", input);
  EXPECT_THAT(fuzz_with(planted::letter_as_empty_marker, {"solve", "--", "-runs=0"}),
              Exits(1, HasSubstr("XX\n  XX")));
}

TEST_F(Fuzz, ATraceWithoutSymbolsSaysHowToGetThem) {
  variables["ASAN_OPTIONS"] = "symbolize=0";
  EXPECT_THAT(
      fuzz_with(planted::overflow_at_5_rows, {"replay", write("solve-x", input_for_grid({5, 3}))}),
      Exits(1, HasSubstr("install llvm-symbolizer")));
}

TEST_F(Fuzz, MergeKeepsOneOfEqualInputs) {
  const std::string wide = std::string(5000, 'A') + "\n";
  write("other machine/parse/first", wide + std::string(300, '\n'));
  write("other machine/parse/second", wide + std::string(300, '\n'));
  EXPECT_THAT(fuzz("fuzz/bin", {"merge", "other machine"}),
              Exits(0, HasSubstr("2 inputs pruned to 1")));
  EXPECT_EQ(files_in("corpus/parse").size(), 1U);
}

TEST_F(Fuzz, MergeReadsOtherToolsLayoutsAndKeepsNoLeak) {
  write("storage/corpus/fuzz-solve/a1b2", input_for_grid({100, 9}));
  write("afl/solve/default/queue/id:000000,orig:x", input_for_grid({4, 9}));
  write("afl/solve/default/fuzzer_stats", "start_time : 1");
  EXPECT_THAT(fuzz_with(planted::leak_at_4_rows, {"merge", "storage", "afl"}),
              Exits(1, AllOf(HasSubstr("id:000000,orig:x: leak in"), HasSubstr("The board (4x3)"),
                             ContainsRegex("solve +2 inputs pruned to 1"))));
}

TEST_F(Fuzz, AFuzzerThatCannotStartIsNoFinding) {
  const std::string program = support::program_folder() / "friends4";
  EXPECT_THAT(support::run({.arguments = {"sh", "-c", R"(ulimit -v 4000000; exec "$@")", "sh",
                                          program, "fuzz", "solve", "--state", ".", "--prebuilt",
                                          BUILDS + "/fuzz/bin"s},
                            .directory = folder.path()}),
              Exits(2, AllOf(HasSubstr("cannot start"), HasSubstr("ulimit -v"))));
}

TEST_F(Fuzz, AVerbRefusesAFlagThatItWouldIgnore) {
  for (const auto& [verb, flag] : {std::pair("merge", "--json"),
                                   {"coverage", "--junit"},
                                   {"coverage", "--sarif"},
                                   {"init", "--html"},
                                   {"merge", "--seconds"},
                                   {"coverage", "--jobs"}})
    EXPECT_THAT(fuzz("fuzz/bin", {verb, flag, "1"}),
                Exits(2, AllOf(HasSubstr("excludes"), HasSubstr(flag))));
}

TEST_F(Fuzz, BadUsageExitsWith2) {
  EXPECT_THAT(fuzz("fuzz/bin", {"slove"}), Exits(2, HasSubstr("parse")));
  EXPECT_THAT(fuzz("fuzz/bin", {"replay", "missing"}), Exits(2, HasSubstr("missing: cannot read")));
  EXPECT_THAT(fuzz("fuzz/bin", {"merge", "missing"}),
              Exits(2, HasSubstr("missing: no such folder")));
  EXPECT_THAT(fuzz("fuzz/bin", {"solve", "--", "-rnus=1"}),
              Exits(2, HasSubstr("has no flag -rnus=1")));
}

}  // namespace
}  // namespace friends4::fuzz
