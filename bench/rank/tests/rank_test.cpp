#include <random>

#include "bench/rank/command.hpp"
#include "bench/rank/race.hpp"
#include "core/support/ending.hpp"
#include "core/support/json_file.hpp"
#include "core/tests/program_test.hpp"

namespace friends4::bench {
namespace {

using testing::ElementsAre;

// Every pass has its own speed, shared by all who ran in it, as on a busy machine.
Timing noisy(const std::string& name, double nanoseconds, int passes = 100) {
  std::mt19937 shared(1);
  std::mt19937 own(static_cast<unsigned>(name.size()));
  Timing timing{name};
  for (int pass = 0; pass < passes; ++pass) {
    timing.ns_per_board[pass] = nanoseconds * (1 + static_cast<double>(shared() % 100) / 50) *
                                (1 + static_cast<double>(own() % 100) / 5000);
  }
  return timing;
}

TEST(Ranking, FindsASmallLeadUnderLargeSharedNoise) {
  const Ranking ranking =
      rank({{"w", "8x8", {noisy("grid", 1000), noisy("first", 100), noisy("second", 106)}}});
  EXPECT_EQ(ranking.overall.name, "first");
  EXPECT_THAT(ranking.overall.tied, ElementsAre());
  EXPECT_NEAR(ranking.overall.speedup.value(), 10, 0.2);
}

TEST(Ranking, CallsContendersThatItCannotTellApartTied) {
  const Ranking ranking =
      rank({{"w", "8x8", {noisy("first", 100), noisy("second", 102), noisy("grid", 200)}}});
  EXPECT_THAT(pick_sentences(ranking).front(), "For w at 8x8, pick first (tied with second).");
}

TEST(Ranking, ShowsAutoButNeverPicksIt) {
  const Ranking ranking = rank({{"w", "8x8", {noisy("grid", 200), noisy("auto", 100)}}});
  EXPECT_EQ(ranking.workloads[0].entries[0].timing.name, "auto");
  EXPECT_EQ(ranking.workloads[0].pick.name, "grid");
}

TEST(Ranking, TheOverallPickMustTakeEverySize) {
  const Ranking ranking = rank(
      {{"w", "8x8", {noisy("grid", 200), noisy("small", 1)}},
       {"w", "64x64", {noisy("grid", 900, 1), {.name = "small", .why_unranked = "too small"}}}});
  EXPECT_EQ(ranking.workloads[0].pick.name, "small");
  EXPECT_EQ(ranking.overall.name, "grid");
  EXPECT_EQ(ranking.workloads[1].unranked[0].why_unranked, "too small");
}

TEST(Ranking, PicksAutoWhereTheSizesDifferInTheirPick) {
  const Ranking ranking =
      rank({{"w", "8x8", {noisy("small", 10), noisy("large", 40), noisy("auto", 10)}},
            {"w",
             "64x64",
             {{.name = "small", .why_unranked = "too small"},
              noisy("large", 900),
              noisy("auto", 900)}}});
  EXPECT_EQ(pick_sentences(ranking).back(), "Overall, pick auto.");
}

TEST(Ranking, AFileIsJudgedWholeAndNotByItsParts) {
  const Ranking ranking =
      rank({{"f", "mixed sizes", {noisy("grid", 300), noisy("auto", 75)}},
            {"f", "8x8", {noisy("grid", 200), noisy("small", 10), noisy("auto", 10)}, true},
            {"f", "40x40", {noisy("grid", 900), noisy("auto", 900)}, true}});
  EXPECT_EQ(ranking.overall.name, "auto");
  EXPECT_NEAR(ranking.overall.speedup.value(), 4, 0.1);
}

TEST(Race, RefusesAContenderWithAWrongAnswer) {
  const std::vector<Contender> wrong{
      {"lazy", nullptr, [](std::vector<std::string>&) { return 0L; }}};
  const std::vector pool{Board::from_rows({"AB", "AB"}), Board::from_rows({"AA", "AA"})};
  EXPECT_THAT(
      [&] { race(wrong, pool, {.seconds = 0.001, .from_rows = true}); },
      testing::ThrowsMessage<support::Finding>(HasSubstr("lazy removes 0 blocks and auto 4")));
}

using Bench = ProgramTest;

TEST_F(Bench, RanksEachSizeAndSaysWhoCannotTakeOne) {
  EXPECT_THAT(friends4({"bench", "--workload", "random-4", "--size", "8x8", "--size", "40x40",
                        "--seconds", "0.01", "--json", "out"}),
              Exits(0, AllOf(HasSubstr("takes up to 32x32"), HasSubstr("Overall, pick"))));
  const auto file = support::Json::parse(read("out"));
  EXPECT_EQ(file["format_version"], 1);
  EXPECT_EQ(file["workloads"][0]["ranking"].size(), representations().size());
  EXPECT_EQ(file["workloads"][1]["size"], "40x40");
  EXPECT_EQ(file["workloads"][1]["unranked"][0]["name"], "simd");
}

TEST_F(Bench, ThePageStartsWithThePickAndPlotsSeveralSizes) {
  EXPECT_THAT(friends4({"bench", "--workload", "deep", "--size", "4x4", "--size", "40x6",
                        "--seconds", "0.01", "--html", "out"}),
              Exits(0, testing::_));
  EXPECT_THAT(read("out"), AllOf(HasSubstr("<h1>Overall, pick"), HasSubstr("<polyline"),
                                 HasSubstr("--size 40x6"), Not(HasSubstr("http"))));
}

TEST_F(Bench, AFilesNameStaysTextInThePage) {
  EXPECT_THAT(friends4({"bench", "--boards", write("<b>", "AA\nAA\n"), "--seconds", "0.01",
                        "--html", "out"}),
              Exits(0, testing::_));
  EXPECT_THAT(read("out"), AllOf(HasSubstr("&#60;b&#62;"), Not(HasSubstr("<b>"))));
}

TEST_F(Bench, RanksOnTheUsersBoards) {
  EXPECT_THAT(
      friends4({"bench", "--boards", write("mine", "AA\nAA\n\nABC\nABC\n"), "--seconds", "0.01"}),
      Exits(0, HasSubstr("For mine at mixed sizes, pick")));
}

TEST_F(Bench, BreaksAMixedFileDownBySize) {
  const std::string wide(40, 'A');
  EXPECT_THAT(
      friends4({"bench", "--boards", write("f", "AA\nAA\n\nABC\nABC\n\n" + wide + "\n" + wide),
                "--seconds", "0.01"}),
      Exits(0, AllOf(HasSubstr("f at mixed sizes"), HasSubstr("f at up to 8x8"),
                     HasSubstr("f at 2x40"))));
}

TEST_F(Bench, FromRowsOnlySolutionAllocatesNothing) {
  EXPECT_THAT(friends4({"bench", "--from", "rows", "--using", "auto", "--size", "30x30", "--size",
                        "5x7", "--seconds", "0.01", "--json", "out"}),
              Exits(0, HasSubstr("from rows to answer")));
  const auto file = support::Json::parse(read("out"));
  for (const auto& workload : file["workloads"]) {
    ASSERT_EQ(workload["ranking"].size(), 2U);
    for (const auto& entry : workload["ranking"])
      EXPECT_EQ(entry["allocations"], entry["name"] == "solution()" ? 0 : 1) << entry["name"];
  }
}

TEST_F(Bench, RanksEveryBuild) {
  EXPECT_THAT(friends4({"bench", "--builds", "--workload", "random-4", "--seconds", "0.01",
                        "--json", "out"}),
              Exits(0, HasSubstr("simd@")));
  EXPECT_EQ(support::Json::parse(read("out"))["workloads"][0]["ranking"].size(),
            representation_builds().size());
}

TEST_F(Bench, RefusesAFileThatItCannotWriteBeforeItMeasures) {
  EXPECT_THAT(friends4({"bench", "--seconds", "1000", "--json", "no/such/folder"}),
              Exits(2, HasSubstr("cannot write")));
}

TEST_F(Bench, TheBenchmarksAreAPlainGoogleBenchmarkExecutable) {
  const std::string program = support::program_folder() / "friends4-benchmarks";
  EXPECT_THAT(support::run({{program, "--benchmark_filter=^grid/random-4/8x8",
                             "--benchmark_min_time=0.001s"}}),
              Exits(0, AllOf(HasSubstr("grid/random-4/8x8"), HasSubstr("boards="),
                             HasSubstr("cpu_features"), Not(HasSubstr("DEBUG")))));
}

}  // namespace
}  // namespace friends4::bench
