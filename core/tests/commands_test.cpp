#include <friends4/friends4.hpp>

#include "program_test.hpp"
#include "props/checkout.hpp"

namespace friends4 {
namespace {

using Commands = ProgramTest;

TEST_F(Commands, SolvePrintsAnAnswerForEachBoardOfEachFile) {
  EXPECT_THAT(
      friends4({"solve", write("a", "AA\nAA\n\nAB\nAB\n"), write("b", R"(["AAA", "AAA"])")}),
      Exits(0, "4\n0\n6\n"));
}

TEST_F(Commands, SolveJsonReadsBackAsTheFinalBoard) {
  const auto first = friends4({"solve", "--json", "--using", "grid", write("a", "BC\nAA\nAA\n")});
  EXPECT_THAT(first,
              Exits(0, "{\"removed\": 4, \"rounds\": 1, \"final\": [\"..\", \"..\", \"BC\"]}\n"));
  EXPECT_THAT(friends4({"solve", write("b", first.out)}), Exits(0, "0\n"));
}

TEST_F(Commands, SolveKeepsTheOrderOnAnyNumberOfThreads) {
  write("many",
        friends4({"generate", "--workload", "random-3", "--count", "3000", "--seed", "5"}).out);
  std::string expected;
  for (int index = 0; index < 3000; ++index) {
    expected +=
        std::to_string(solve(Workload("random-3").board({30, 30}, 5, index)).removed) + "\n";
  }
  for (const char* threads : {"1", "2", "5"})
    EXPECT_THAT(friends4({"solve", "many", "--threads", threads}), Exits(0, expected));
}

TEST_F(Commands, SolveAnswersTheBoardsBeforeABadOne) {
  const auto exit = friends4({"solve", write("a", "AA\nAA\n\nAB\nA\nAB\n")});
  EXPECT_EQ(exit.out, "4\n");
  EXPECT_THAT(exit, Exits(2, HasSubstr("a: line 5 has 1 cell")));
}

TEST_F(Commands, SolveCarriesOnWhereALongFileStopsBeingPlain) {
  const std::string plain = friends4({"generate", "--count", "2000"}).out + "\n";
  const std::string answers = friends4({"solve", write("plain", plain)}).out;
  write("a", plain + "aa\naa\n\n" + plain);
  const std::string both = answers + "4\n" + answers;
  for (const char* threads : {"1", "3"}) {
    EXPECT_THAT(friends4({"solve", "--threads", threads, "a"}), Exits(0, both));
    EXPECT_THAT(
        friends4({"solve", "--threads", threads, write("b", plain + std::string(30, 'A'))}),
        Exits(2, testing::StartsWith(
                     answers + "friends4: b: line 62001 could be a note or a board of one row")));
  }
}

TEST_F(Commands, SolvePassesOverTheResultOfAPlainBoard) {
  EXPECT_THAT(friends4({"solve", write("a", "AAB\nAAC\n\nAfter:\n..B\n..C\n")}), Exits(0, "4\n"));
}

TEST_F(Commands, SolveExplainsEachLine) {
  write("a",
        "\uFEFFCase 1:\r\n2 3\r\nAAB\r\nAAC\r\n\r\nOutput:\r\n..B\r\n..C\r\n# \x1B\r\nb = "
        "[\r\n'CC']");
  EXPECT_THAT(friends4({"solve", "--explain", "a"}), Exits(0, R"(line  taken for        text
   1  title            Case 1:
   2  size of board 1  2 3
   3  board 1          AAB
   4  board 1          AAC
   5  blank
   6  title            Output:
   7  result           ..B
   8  result           ..C
   9  comment          # ?
  10  code             b = [
  11  board 2          'CC']
Board 1 is 2x3, and loses 4 blocks.
Board 2 is 1x2, and loses 0 blocks.
)"));
}

TEST_F(Commands, SolveExplainsTheLinesUpToAnError) {
  const auto exit = friends4({"solve", "--explain", write("a", "AB\nA?\nAB\n")});
  EXPECT_THAT(exit.out, testing::EndsWith("   2  row              A?\n"));
  EXPECT_THAT(exit, Exits(2, HasSubstr("'?' at line 2")));
  EXPECT_THAT(friends4({"solve", "--explain"}), Exits(2, HasSubstr("no board found")));
}

TEST_F(Commands, UsingTakesABuild) {
  const std::string build = representation_builds().end()[-2].name;
  EXPECT_THAT(friends4({"solve", "--using", build, write("a", "AA\nAA\n")}), Exits(0, "4\n"));
  EXPECT_THAT(friends4({"props", "--using", build, "--board", "AA/AA"}),
              Exits(0, HasSubstr("Checked " + build + ".")));
  for (const char* verb : {"solve", "props", "bench", "fuzz"})
    EXPECT_THAT(friends4({verb, "--using", "simd@Z80"}), Exits(2, HasSubstr(build))) << verb;
}

TEST_F(Commands, BadUsageExitsWith2AndNamesTheWayOut) {
  EXPECT_THAT(friends4({"solve", "missing"}),
              Exits(2, HasSubstr("missing: cannot read: No such file")));
  EXPECT_THAT(friends4({"solve", "."}), Exits(2, HasSubstr("Is a directory")));
  EXPECT_THAT(friends4({"solve"}), Exits(2, HasSubstr("standard input: no board found")));
  EXPECT_THAT(friends4({"slove"}), Exits(2, HasSubstr("the verbs are solve, trace")));
  EXPECT_THAT(friends4({}), Exits(2, HasSubstr("the verbs are solve, trace")));
  EXPECT_THAT(friends4({"solve", "--using", "gird"}), Exits(2, HasSubstr("grid, bitplanes")));
  EXPECT_THAT(friends4({"generate", "--workload", "depp"}), Exits(2, HasSubstr("random-26")));
  EXPECT_THAT(friends4({"generate", "--count", "-1"}),
              Exits(2, HasSubstr("'-1' is not a number from 0")));
  EXPECT_THAT(friends4({"solve", "--using", "simd", write("wide", std::string(33, 'A'))}),
              Exits(2, HasSubstr("wide: board 1 is 1x33")));
}

TEST_F(Commands, ATextWithTwoReadingsEndsAfterTheBoardsBeforeIt) {
  const auto exit = friends4({"solve", write("a", "AA\nAA\n\nEND\n"), "a"});
  EXPECT_THAT(exit, Exits(2, HasSubstr("a: line 4 could be a note or a board")));
  EXPECT_EQ(exit.out, "4\n");
}

TEST_F(Commands, NoOutputOverwritesAnInputOrAnotherOutput) {
  const auto refused = Exits(2, HasSubstr("already reads or writes that file"));
  EXPECT_THAT(friends4({"bench", "--boards", write("mine", "AA\nAA\n"), "--json", "./mine"}),
              refused);
  EXPECT_THAT(friends4({"bench", "compare", "mine", "mine", "--json", "mine"}), refused);
  EXPECT_THAT(friends4({"props", "--solution", "mine", "--markdown", "mine"}), refused);
  EXPECT_THAT(friends4({"bench", "--json", "new", "--html", "new"}), refused);
  EXPECT_EQ(read("mine"), "AA\nAA\n");
}

TEST_F(Commands, AnOverwrittenFileKeepsItsMode) {
  std::filesystem::permissions(folder / write("a", ""), std::filesystem::perms::owner_all);
  EXPECT_EQ(std::filesystem::status(folder / write("a", "new")).permissions(),
            std::filesystem::perms::owner_all);
}

TEST_F(Commands, NumbersAreDecimalAndNamesStayText) {
  EXPECT_EQ(friends4({"generate", "--count", "010", "--seed", "09"}).out,
            friends4({"generate", "--count", "10", "--seed", "9"}).out);
  EXPECT_THAT(friends4({"solve", "\x1B[2J"}), Exits(2, HasSubstr("?[2J: cannot read")));
}

TEST_F(Commands, RunRefusesAnOldHighwayBeforeItInstallsAnything) {
  for (const auto& [name, output] :
       {std::pair{"dpkg-query", ""}, {"apt-cache", "  Candidate: 0.16.0"}, {"apt-get", "ran"}}) {
    std::filesystem::permissions(
        folder / write(name, std::string("#!/bin/sh\necho '") + output + "'\n"),
        std::filesystem::perms::owner_all);
  }
  std::filesystem::copy(props::checkout("this test") / "run", folder / "run");
  EXPECT_THAT(support::run({{folder / "run", "list"},
                            {{"PATH", folder.path().string() + ":" + std::getenv("PATH")},
                             {"CONDA_PREFIX", ""}}}),
              Exits(2, AllOf(HasSubstr("Highway 1.0.3"), HasSubstr("environment.yml"))));
}

TEST_F(Commands, RunUsesAReadOnlyCheckoutAsItWasBuilt) {
  namespace fs = std::filesystem;
  fs::copy(props::checkout("this test") / "run", folder / "run");
  write("build/release/bin/friends4", "#!/bin/sh\necho ran $1");
  fs::permissions(folder / "build/release/bin/friends4", fs::perms::owner_all);
  fs::permissions(folder / "build/release", fs::perms::owner_write, fs::perm_options::remove);
  const auto run = [&](std::vector<std::string> words) {
    words.insert(words.begin(), folder / "run");
    // Root may write anywhere, unless it gives up its capabilities.
    if (geteuid() == 0) words.insert(words.begin(), {"setpriv", "--bounding-set=-all"});
    return support::run({words});
  };
  EXPECT_THAT(run({"fuzz"}), Exits(0, "ran fuzz\n"));
  EXPECT_THAT(run({"bench", "compare"}), Exits(2, HasSubstr("is read-only")));
}

TEST_F(Commands, AFullDiskIsAnError) {
  const std::string program = support::program_folder() / "friends4";
  EXPECT_THAT(support::run({{"sh", "-c", "\"$0\" generate >/dev/full", program}}),
              Exits(2, HasSubstr("No space left")));
}

TEST_F(Commands, TraceMarksTheVanishingBlocksWithoutColour) {
  EXPECT_THAT(friends4({"trace", write("a", "BC\nAA\nAA\n")}),
              Exits(0,
                    "Round 1: 4 blocks vanish\n B  C\n[A][A]\n[A][A]\n\n"
                    "Final board: 4 removed in 1 round\n .  .\n .  .\n B  C\n"));
}

TEST_F(Commands, ListGivesEachLimit) {
  EXPECT_THAT(
      friends4({"list", "--json"}),
      Exits(0, HasSubstr(
                   R"({"name": "simd", "available": true, "max_rows": 32, "max_columns": 32})")));
}

}  // namespace
}  // namespace friends4
