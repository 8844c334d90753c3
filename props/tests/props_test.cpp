#include "core/src/cells.hpp"
#include "core/tests/program_test.hpp"
#include "faults/faults.hpp"
#include "props/hard_boards.hpp"
#include "props/laws.hpp"
#include "props/library_check.hpp"
#include "props/model.hpp"
#include "props/mutate/mutants.hpp"
#include "props/search.hpp"
#include "props/solution/check.hpp"

namespace friends4::props {
namespace {

TEST(Model, PlaysTheContestsExample) {
  EXPECT_EQ(model::play({"CCBDE", "AAADE", "AAABF", "CCBBF"}),
            (model::Game{14, 2, {"....E", "....E", "...DF", "...DF"}}));
}

TEST(HardBoards, ReachEveryClass) {
  std::map<std::string, int> census;
  for (int seed = 0; seed < 1000; ++seed)
    count_board_classes(hard_board(seed, Limits::library), census);
  EXPECT_FALSE(census.empty());
  for (const auto& [name, boards] : census) EXPECT_GE(boards, 15) << name;
}

TEST(HardBoards, KeepToTheContestsLimitsWhenAsked) {
  for (int seed = 0; seed < 1000; ++seed) {
    const Board board = hard_board(seed, Limits::contest);
    EXPECT_GE(std::min(board.rows(), board.columns()), 2);
    EXPECT_LE(std::max(board.rows(), board.columns()), 30);
    EXPECT_EQ(board.block_count(), board.size().area());
  }
}

// The law that a solver breaks on a board, if `Fault` changes its right results.
template <void (*Fault)(const Board&, int, Played&)>
std::string broken_law(const std::vector<std::string>& rows) {
  const Representation solver{"faulty", "", [](const Board& board, int max_rounds, Board* after) {
                                Played played = play(board, max_rounds);
                                Fault(board, max_rounds, played);
                                if (after != nullptr) *after = played.board;
                                return played.outcome;
                              }};
  return check_laws({&solver, 1}, Board::from_rows(rows)).value_or(Violation{"none"}).law;
}

void change_nothing(const Board& /*board*/, int /*rounds*/, Played& /*played*/) {}
void fill_up(const Board& board, int /*rounds*/, Played& played) {
  played.board = Workload("deep").board(board.size(), 1);
}
void do_nothing(const Board& board, int /*rounds*/, Played& played) { played = {{}, board}; }
void miscount(const Board& /*board*/, int /*rounds*/, Played& played) {
  played.outcome.removed *= 2;
}
void miscount_single_rounds(const Board& /*board*/, int rounds, Played& played) {
  played.outcome.removed += rounds == 1 ? 1 : 0;
}
void sort_column(const Board& /*board*/, int /*rounds*/, Played& played) {
  played.board = Board::from_rows({"A", "B"});
}
void fear_c_on_the_floor(const Board& board, int /*rounds*/, Played& played) {
  played.outcome.removed += board.column(0)[0] == 2 ? 1 : 0;
}
void fear_gaps(const Board& board, int /*rounds*/, Played& played) {
  played.outcome.removed += board.column(board.columns() / 2)[0] == empty_cell ? 1 : 0;
}

void lose_a_round(const Board& /*board*/, int /*rounds*/, Played& played) {
  played.outcome.rounds -= played.outcome.rounds > 0 ? 1 : 0;
}

TEST(Laws, EachCanFail) {
  EXPECT_EQ(law_names().size(), 9U) << "A new law needs a line here.";
  EXPECT_THAT(broken_law<lose_a_round>({"AB", "BA"}), HasSubstr("a deep board of this size"));
  EXPECT_EQ(broken_law<change_nothing>({"BC", "AA", "AA"}), "none");
  EXPECT_EQ(broken_law<fill_up>({"..", "AA", "AA"}), "the block count never increases");
  EXPECT_EQ(broken_law<miscount_single_rounds>({"AA", "AA"}),
            "single rounds reach the final board");
  EXPECT_EQ(broken_law<do_nothing>({"AA", "AA"}), "the result is a fixed point");
  EXPECT_EQ(broken_law<miscount>({"AA", "AA"}), "removed plus remaining is what there was");
  EXPECT_EQ(broken_law<sort_column>({"B", "A"}), "each column's survivors keep their order");
  EXPECT_EQ(broken_law<fear_c_on_the_floor>({"AC"}), "mirroring changes no count");
  EXPECT_EQ(broken_law<fear_c_on_the_floor>({"A", "A"}), "renaming the colours changes no count");
  EXPECT_EQ(broken_law<fear_gaps>({"AB"}), "two boards with an empty column between them add up");
}

TEST(Answers, AWrongCellIsShownInItsFirstRound) {
  const Representation solver{"late", "", [](const Board& board, int max_rounds, Board* after) {
                                const Played played = play(board, max_rounds);
                                if (after != nullptr)
                                  *after =
                                      played.outcome.rounds == 2
                                          ? Board::from_rows({"....E", "....E", "...XF", "...DF"})
                                          : played.board;
                                return played.outcome;
                              }};
  const Violation wrong =
      *check_answers({&solver, 1}, Board::from_rows({"CCBDE", "AAADE", "AAABF", "CCBBF"}));
  EXPECT_EQ(wrong.expected + ", got " + wrong.got, "'D' left in row 3, column 4, got 'X' there");
  EXPECT_THAT(wrong.details, AllOf(HasSubstr("round 2"), HasSubstr("row 3, column 4"),
                                   HasSubstr("> ...DF         ...XF\n")));
}

TEST(Search, ReachesASolversLimits) {
  const Representation solver{"small", "", nullptr, {200, 64}};
  const auto too_small = [](const Board& board) {
    return board.size() == Size{200, 64} ? std::optional(Violation{}) : std::nullopt;
  };
  EXPECT_TRUE(search_at_size_limits({&solver, 1}, {.cases = 1}, too_small));
}

TEST(Search, AnErrorInTheCheckIsThrownAndIsNoFailingCase) {
  int calls = 0;
  const auto gives_up = [&](const Board& /*board*/) -> std::optional<Violation> {
    if (++calls == 3) throw std::runtime_error("the disk is full");
    return std::nullopt;
  };
  EXPECT_THROW(search({.cases = 10}, gives_up), std::runtime_error);
  EXPECT_EQ(calls, 3);
}

// This program has the kernels of faults/plant.cmake.
bool is_caught(long fault, Limits limits) {
  planted::faults = fault;
  const auto is_wrong = [](const Board& board) -> std::optional<Violation> {
    for (const char* name : {"grid", "bitplanes"}) {
      if (solve(board, find_representation(name)).removed != model::play(board.to_rows()).removed)
        return Violation{};
    }
    return std::nullopt;
  };
  const bool caught = search({1, solution_cases, limits}, is_wrong).failure.has_value();
  planted::faults = 0;
  return caught;
}

TEST(Search, CatchesEachPlantedFaultByItsAnswerAlone) {
  EXPECT_FALSE(is_caught(0, Limits::contest));
  for (long fault = 1; fault < planted::carry_between_words_lost; fault *= 2)
    EXPECT_TRUE(is_caught(fault, Limits::contest)) << fault;
  EXPECT_TRUE(is_caught(planted::carry_between_words_lost, Limits::library));
}

TEST(Search, CatchesAPairWhoseSecondBoardIsTooLarge) {
  EXPECT_FALSE(search({.cases = 100}, check_batch).failure);
  planted::faults = planted::second_of_pair_unchecked;
  const Report report = check_library(select_builds({"grid"}), {.cases = 100}, 0);
  planted::faults = 0;
  EXPECT_TRUE(report.failure);
}

TEST(Batches, ReachTheEndsOfThePairsAndOfTheRuns) {
  std::set<std::size_t> lengths;
  for (int seed = 0; seed < 1000; ++seed)
    lengths.insert(batch_around(Workload("random-4").board({3, 4}, seed)).size());
  EXPECT_THAT(lengths, testing::IsSupersetOf({0, 1, 2, 3, 127, 128, 129, 257}));
}

TEST(Shrinking, EndsAtAPlainBoard) {
  // So many blocks, and a cascade, which no board of one colour has.
  const auto fails = [](const Board& board) {
    const model::Game game = model::play(board.to_rows());
    return game.removed >= 64 && game.rounds >= 2 ? std::optional(Violation{}) : std::nullopt;
  };
  const Board small =
      *search({.only_board = Workload("random-3").board({61, 12}, 3)}, fails).failure.value().board;
  std::set<Cell> colours(small.cells().begin(), small.cells().end());
  colours.erase(empty_cell);
  EXPECT_EQ(colours.size(), 2U) << to_text(small);
  EXPECT_LE(small.size().area(), 80U) << to_text(small);
}

TEST(Mutants, ASlowCheckIsNoHangWhileTheOriginalIsSlowToo) {
  const support::Seconds usual(0.001);
  EXPECT_TRUE(run_unless_it_hangs({{"sleep", "0.3"}}, {{"sleep", "1"}}, usual));
  EXPECT_FALSE(run_unless_it_hangs({{"sleep", "1000"}}, {{"true"}}, usual));
}

TEST(Mutants, AFullDiskIsNoFaultOfTheirs) {
  EXPECT_EQ(support::resource_failure_of(
                support::run({{"cp", "/etc/passwd", "/dev/full"}, {{"LC_ALL", "C"}}})),
            "No space left on device");
  EXPECT_EQ(support::resource_failure_of(support::run({{"false"}})), std::nullopt);
}

TEST(Laws, ADiscardedCaseIsNeitherAFailureNorCounted) {
  const std::vector<std::string> names = law_names();
  const auto adding_up =
      std::ranges::find(names, "two boards with an empty column between them add up");
  std::vector<long> cases(names.size());
  EXPECT_FALSE(check_laws(select_builds({"grid"}), Board::from_rows({"A", "B"}), cases));
  EXPECT_EQ(cases.at(adding_up - names.begin()), 0);
  EXPECT_EQ(cases.front(), 1);
}

TEST(Laws, OneThatRanNoCaseHasNotPassed) {
  const Representation one_column{"thin", "", find_representation("grid").kernel, {8, 1}};
  const Report report = check_library({&one_column, 1}, {.cases = 5}, 0);
  EXPECT_TRUE(report.failure.has_value());
  EXPECT_THAT(report.document.text(), HasSubstr("add up\" ran no case"));
}

TEST(Mutants, ChangeOneThingInCodeAndNothingElse) {
  std::vector<std::string> lines;
  for (const Mutant& mutant : mutants_of("f",
                                         "#if A < 1\n  a = hn::And(b, 7);  // x < 2\n  f(\"1 < "
                                         "2\",\n    g(c));\n  return a < b;\n"))
    lines.push_back(mutant.after);
  EXPECT_THAT(
      lines, testing::ElementsAre("  a = hn::Or(b, 7);  // x < 2", "  a = hn::And(b, 8);  // x < 2",
                                  "  ;", "  return a <= b;"));
}

class Props : public ProgramTest {
 protected:
  support::Exit props_with(planted::Fault fault, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), support::program_folder() / "planted-props");
    return support::run({.arguments = arguments,
                         .environment = {{"FRIENDS4_FAULTS", std::to_string(fault)}},
                         .directory = folder.path()});
  }
};

TEST_F(Props, AFailureIsDrawnSmallAndItsCommandReplaysIt) {
  const support::Exit found =
      props_with(planted::letter_as_empty_marker, {"--json", "out", "--junit", "xml"});
  EXPECT_THAT(found, Exits(1, HasSubstr("2x2 board:\n\n")));
  EXPECT_THAT(read("out"), AllOf(HasSubstr("\"passed\": false"), HasSubstr("\"expected\""),
                                 HasSubstr("\"got\"")));
  EXPECT_THAT(read("xml"), AllOf(HasSubstr("failures=\"1\""), HasSubstr("grid breaks &#34;")));
  const std::string board = found.out.substr(found.out.find("--board ") + 8, 5);
  EXPECT_THAT(props_with(planted::letter_as_empty_marker, {"--board", board}),
              Exits(1, HasSubstr("FAILED")));
  EXPECT_THAT(friends4({"props", "--board", board}), Exits(0, HasSubstr("Passed")));
}

TEST_F(Props, ACounterThatWrapsShrinksToOneColour) {
  EXPECT_THAT(props_with(planted::counter_wraps_at_256, {"--using", "grid"}),
              Exits(1, testing::ContainsRegex("--board [A./]+\n")));
}

TEST_F(Props, NamesTheBuildsThatItDidNotCheck) {
  if (all_instruction_sets().front() != "AVX3_DL") GTEST_SKIP() << "This is not x86-64";
  EXPECT_THAT(friends4({"props", "--board", "AA/AA"}, {{cpu_variable, "SSE4"}}),
              Exits(0, HasSubstr("were not checked: AVX3_DL, AVX3 and AVX2.")));
}

TEST_F(Props, ABoardOneCellWideReplaysAsSuch) {
  EXPECT_THAT(friends4({"props", "--board", "A/."}), Exits(2, HasSubstr("empty cell under it")));
}

TEST_F(Props, TheSmallBoardsCatchWhatOneRandomCaseMisses) {
  EXPECT_THAT(
      props_with(planted::one_small_board, {"--seed", "3", "--cases", "1", "--small-cells", "0"}),
      Exits(0, HasSubstr("Passed")));
  EXPECT_THAT(
      props_with(planted::one_small_board, {"--seed", "3", "--cases", "1", "--small-cells", "6"}),
      Exits(1, HasSubstr("FAILED")));
}

TEST_F(Props, EachLawIsATestCaseInTheJUnitFile) {
  EXPECT_THAT(friends4({"props", "--cases", "5", "--small-cells", "0", "--junit", "xml"}),
              Exits(0, HasSubstr("Passed")));
  EXPECT_THAT(read("xml"), AllOf(HasSubstr("failures=\"0\""),
                                 HasSubstr("name=\"the result is a fixed point\"")));
}

TEST_F(Props, TheExhaustiveCheckCatchesOnePatternOfHolesAndAWrongMark) {
  const std::vector<std::string> small_part{"--exhaustive", "--shard", "1/16384"};
  EXPECT_THAT(props_with(planted::Fault(), small_part), Exits(0, HasSubstr("262144 patterns")));
  EXPECT_THAT(props_with(planted::one_pattern_of_holes, small_part),
              Exits(1, HasSubstr("falls wrongly on the holes 0x2f3a0000")));
  EXPECT_THAT(props_with(planted::fifth_bit_lost, small_part),
              Exits(1, HasSubstr("FAILED in case 1: bitplanes@")));
}

}  // namespace
}  // namespace friends4::props
