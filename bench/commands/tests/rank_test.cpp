// `bench rank`, on programs whose times are made up.
#include "bench/commands/rank/rank.hpp"
#include "core/support/json_file.hpp"
#include "core/tests/program_test.hpp"

namespace friends4::bench {
namespace {

using support::Json;
using testing::ContainsRegex;

TEST(Names, TellTheContenderAndTheCase) {
  const auto read = [](const std::string& name, const std::string& pattern = "") {
    const std::optional<NameParts> found = split_name(name, pattern);
    return found ? found->contender + " | " + name_of(found->parts) : "nothing";
  };
  EXPECT_EQ(read("find<Flat>/1024"), "Flat | find/1024");
  EXPECT_EQ(read("find<std::map<int, int>>/8/real_time"), "std::map<int, int> | find/8");
  EXPECT_EQ(read("Fixture/find<Flat>/threads:2"), "Flat | Fixture/find/threads:2");
  EXPECT_EQ(read("zmij/canada"), "zmij | canada");
  EXPECT_EQ(read("sort/a<b"), "sort | a<b");
  EXPECT_EQ(read("zmij"), "zmij | all");
  EXPECT_EQ(read("BM_flat_find/8", "BM_(flat|tree)"), "flat | BM_find/8");
  EXPECT_EQ(read("find_flat/8", "flat|tree"), "flat | find/8");
  EXPECT_EQ(read("find<Flat, int>/8", "<([^,]*)"), "Flat | find<int>/8");
  EXPECT_EQ(read("copy-fast", "-(fast|slow)"), "fast | copy");
  EXPECT_EQ(read("other", "flat|tree"), "nothing");
}

class Rank : public ProgramTest {
 protected:
  std::string fake(const std::string& name, const std::string& times) {
    std::filesystem::copy_file(FAKES "/benchmarks", folder / name);
    write(name + ".times", times);
    return name;
  }

  // Made-up times settle a ranking long before these seconds are spent.
  support::Exit rank(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"bench", "rank", "--seconds", "500", "--json", "out"});
    return friends4(arguments);
  }

  Json first_case() { return Json::parse(read("out"))["cases"][0]; }
  static std::string program(const std::string& name) { return support::program_folder() / name; }
};

TEST_F(Rank, RanksOneProgramsBenchmarksCaseByCase) {
  EXPECT_THAT(rank({fake("p",
                         "f<Flat>/8\t10\nf<Tree>/8\t40\nf<Twin>/8\t10.1\n"
                         "f<Flat>/512\t900\nf<Tree>/512\t90\nalone/1/2\t5\n"),
                    "--baseline", "Tree"}),
              Exits(0, AllOf(testing::StartsWith(
                                 "'f<Flat>/8' is read as the contender 'Flat' in the case 'f/8'"),
                             HasSubstr("with no rival: alone/1/2"),
                             HasSubstr("For f, pick Flat up to 8, Tree from 512."),
                             HasSubstr("bench explain p --between 'f<Flat>/512' 'f<Tree>/512'"),
                             Not(HasSubstr("interval")))));
  const Json small = first_case();
  EXPECT_EQ(small["name"], "f/8");
  EXPECT_EQ(small["pick"], "Flat");
  EXPECT_EQ(small["tied"], Json{"Twin"});
  for (const char* key : {"ratio", "low", "high"})
    EXPECT_NEAR(small["ranking"][0][key], 0.25, 1e-9);
  EXPECT_EQ(Json::parse(read("out"))["overall"]["pick"], "Tree");
}

TEST_F(Rank, SeveralSidesGoOnWhereOneFailsOrLacksABenchmark) {
  EXPECT_THAT(
      rank({fake("a", "x\tcrash\ny\t30\n"), fake("b", "x\t20\ny\t20\n"), fake("c", "x\t10\n")}),
      Exits(1, AllOf(ContainsRegex("a: the program was killed .* .x.\n"),
                     HasSubstr("c: lacks the benchmark (y)"), HasSubstr("pick c where it runs"))));
  EXPECT_EQ(first_case()["pick"], "c");
  EXPECT_EQ(first_case()["ranking"][1]["name"], "b");
}

TEST_F(Rank, ASizeThatOneContenderTakesAloneQualifiesThePick) {
  EXPECT_THAT(rank({fake("p", "f<Flat>/8\t10\nf<Tree>/8\t40\nf<Tree>/512\t90\n")}),
              Exits(0, HasSubstr("pick Flat where it runs, in 1 of 2 cases")));
}

TEST_F(Rank, OneThatHangsLeavesTimeForTheRestInRealTime) {
  fake("p", "stuck/1\thang\nslow/1\t30\nfast/1\t10\n");
  EXPECT_THAT(
      friends4({"bench", "rank", "p", "--seconds", "6"}),
      Exits(0, AllOf(HasSubstr("stuck: a first run took over half"), HasSubstr("pick fast"))));
}

TEST_F(Rank, AChecksumKeepsAWrongAnswerOut) {
  fake("p", "cheat/1\t1, \"sum\": 6\nmute/1\t2\nslow/1\t30, \"sum\": 7\nright/1\t20, \"sum\": 7\n");
  EXPECT_THAT(rank({"p", "--checksum", "sum"}),
              Exits(1, AllOf(HasSubstr("cheat: its answers differ from those of slow"),
                             HasSubstr("mute: its counter 'sum' is missing"),
                             HasSubstr("Overall, pick right"))));
  EXPECT_THAT(rank({"p", "--checksum", "sum", "--baseline", "cheat"}),
              Exits(1, HasSubstr("right: its answers differ from those of cheat")));
  EXPECT_THAT(rank({"p", "--checksum", "smu"}), Exits(2, HasSubstr("no benchmark has a counter")));
}

TEST_F(Rank, RanksByACounterInItsDirection) {
  fake("p", "a\t1, \"hits\": 6\nb\t2, \"hits\": 9\n");
  EXPECT_THAT(rank({"p", "--metric", "hits:lower-is-worse"}),
              Exits(0, HasSubstr("pick b by hits: 1.50x as good as a")));
  fake("q", "a\t1, \"misses\": 0\nb\t2, \"misses\": 3\n");
  EXPECT_THAT(rank({"q", "--metric", "misses"}),
              Exits(0, AllOf(HasSubstr("pick a by misses."), Not(HasSubstr("e-09")))));
  EXPECT_EQ(first_case()["ranking"][1]["ratio"], nullptr);
}

TEST_F(Rank, TellsARateAndATotalByHowTheyMove) {
  const auto rank_by = [&](const char* metric) {
    return rank({program("habits-1"), "--filter", "^operations", "--contender", "/([a-z]*)",
                 "--metric", metric});
  };
  EXPECT_THAT(rank_by("speed"), Exits(0, HasSubstr("Overall, pick three by speed")));
  EXPECT_THAT(rank_by("total"), Exits(0, ContainsRegex("none +0 .*one +1 .*three +3 ")));
}

TEST_F(Rank, RanksByAnExactCount) {
  EXPECT_THAT(rank({program("plain-2"), program("plain-1"), "--filter", "^grows", "--metric",
                    "allocations"}),
              Exits(0, HasSubstr("plain-1 by allocations")));
  EXPECT_EQ(first_case()["ranking"][0]["value"], 0);
  EXPECT_GT(first_case()["ranking"][1]["value"], 0.5);
}

TEST_F(Rank, SeesACostThatOnlyAFullRunHas) {
  EXPECT_THAT(
      rank({program("plain-1"), "--contender", "both/0|new/1"}),
      Exits(0, AllOf(ContainsRegex("both/0 .*by full runs"), HasSubstr("Overall, pick new/1:"))));
}

TEST_F(Rank, SaysWhatToDoWhenItCannotRank) {
  fake("p", "a/1\t1\nb/2\t1\nc/3\t1\nd/3\t1\n");
  EXPECT_THAT(rank({"p", "--filter", "^[ab]"}), Exits(2, HasSubstr("Say with --contender")));
  EXPECT_THAT(rank({"p", "--contender", "z"}),
              Exits(2, HasSubstr("matches no name, such as 'a/1'")));
  EXPECT_THAT(rank({"p", "--contender", "("}), Exits(2, HasSubstr("not an extended regular")));
  EXPECT_THAT(rank({"p", "--baseline", "z"}), Exits(2, HasSubstr("they are c and d")));
  EXPECT_THAT(rank({"p", fake("q", "e\t1\n")}), Exits(2, HasSubstr("share no benchmark")));
  EXPECT_THAT(friends4({"bench", "rank", "p", "--seconds", "0.001"}),
              Exits(2, AllOf(HasSubstr("Nothing was measured"), HasSubstr("nothing is ranked"))));
}

}  // namespace
}  // namespace friends4::bench
