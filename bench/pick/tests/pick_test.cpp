#include <thread>

#include "bench/pick/race.hpp"
#include "core/support/ending.hpp"
#include "core/support/json_file.hpp"
#include "core/tests/program_test.hpp"

namespace friends4::bench {
namespace {

TEST(Race, RefusesAContenderWithAWrongAnswer) {
  const std::vector<Solver> wrong{{"lazy", nullptr, [](std::vector<std::string>&) { return 0L; }}};
  const std::vector pool{Board::from_rows({"AB", "AB"}), Board::from_rows({"AA", "AA"})};
  EXPECT_THAT(
      [&] { race(wrong, pool, {.seconds = 0.001, .from_rows = true}); },
      testing::ThrowsMessage<support::Finding>(HasSubstr("lazy removes 0 blocks and auto 4")));
}

// Holds two buffers at once, of 1000 and 100 bytes a row, and then a third.
long with_buffers(std::vector<std::string>& rows) {
  void* const volatile first = std::malloc(1000 * rows.size());
  operator delete(operator new(100 * rows.size()));
  std::free(first);
  operator delete(operator new(10 * rows.size()));
  return 0;
}

TEST(Race, CountsTheHeapOverEveryBoardHoweverShortTheTime) {
  std::vector pool(999, Board::from_rows({"AB"}));
  pool.push_back(Board::from_rows(std::vector<std::string>(11, "AB")));
  const std::vector<Solver> contenders{{"buffers", nullptr, with_buffers}};
  const Memory memory =
      race(contenders, pool, {.seconds = 1e-6, .from_rows = true, .uniform_boards = false})[0]
          .memory;
  EXPECT_EQ(memory.allocations, 3);
  EXPECT_DOUBLE_EQ(memory.bytes, 1110 * 1.01);
  EXPECT_NEAR(static_cast<double>(memory.peak_bytes), 12100, 32);  // The allocator rounds up.
}

TEST(Race, TimesByTheWallClockWhatWorksInAnotherThread) {
  const auto in_thread = [](std::vector<std::string>& /*rows*/) {
    std::thread([] { std::this_thread::sleep_for(std::chrono::milliseconds(1)); }).join();
    return 0L;
  };
  const std::vector<Solver> contenders{{"thread", nullptr, in_thread},
                                       {"grid", &find_representation("grid")}};
  const std::vector pool{Board::from_rows({"AB"})};
  const std::vector<Timing> timings = race(contenders, pool, {.seconds = 0.001, .from_rows = true});
  EXPECT_TRUE(timings[0].by_wall_clock);
  EXPECT_GE(std::ranges::min(timings[0].slice_times()), 1e6);
  EXPECT_FALSE(timings[1].by_wall_clock);
}

TEST(Memoisation, ShowsInASolutionThatRemembersAndInNoOtherInRealTime) {
  static const auto plain = [](std::vector<std::string>& rows) -> long {
    return find_representation("grid").kernel(Board::from_rows(rows), all_rounds, nullptr).removed;
  };
  const auto remembering = [](std::vector<std::string>& rows) {
    static std::map<std::vector<std::string>, long> known;
    return known.contains(rows) ? known[rows] : known[rows] = plain(rows);
  };
  const std::vector pool{Workload("random-2").board({30, 30}, 1)};
  EXPECT_GT(speedup_on_repeat(remembering, pool), 3);
  EXPECT_LT(speedup_on_repeat(plain, pool), 1.3);
  const auto slow_on_later_letters = [](std::vector<std::string>& rows) {
    for (char letter = 'B'; letter < rows[0][0]; ++letter) plain(rows);
    return plain(rows);
  };
  EXPECT_LT(speedup_on_repeat(slow_on_later_letters, pool), 1.3);
}

using Bench = ProgramTest;

TEST_F(Bench, TheAnswerFitsAScreenAndTheFilesHaveTheRest) {
  const support::Exit exit = friends4(
      {"bench", "--size", "6x6", "--seconds", "0.01", "--markdown", "md", "--json", "out"});
  EXPECT_THAT(exit, Exits(0, AllOf(testing::ContainsRegex("6x6 +random-2 .* deep +overall"),
                                   Not(HasSubstr("p50")))));
  EXPECT_LE(std::ranges::count(exit.out, '\n'), 30);
  EXPECT_THAT(read("md"), HasSubstr("p50"));
  for (const auto& row : support::Json::parse(read("out"))
                             .at("workloads")
                             .at(5)
                             .at("ranking")
                             .get<std::vector<support::Json>>())
    EXPECT_LE(row["mean_ns"], row["max_ns"]);
}

TEST_F(Bench, NamesTheSlowestBoardByItsPlaceInTheFileInRealTime) {
  // A grid does a million times the work on it.
  std::string boards;
  for (int place = 1; place <= 30; ++place)
    boards += place == 17 ? to_text(Workload("deep").board({90, 90}, 1)) + "\n" : "AB\nBA\n\n";
  EXPECT_THAT(friends4({"bench", "--boards", write("f", boards), "--using", "grid", "--seconds",
                        "0.01", "--json", "out", "--details"}),
              Exits(0, HasSubstr("f at 90x90 (1 board)")));
  const auto file = support::Json::parse(read("out"));
  EXPECT_EQ(file["workloads"][0]["boards"], 30);
  for (const int group : {0, 2}) {
    const auto& row = file["workloads"][group]["ranking"][0];
    EXPECT_EQ(row["slowest_board"], 17);
    EXPECT_EQ(row["p99_ns"], row["max_ns"]);
    EXPECT_GT(row["peak_bytes"], 90 * 90);
  }
}

TEST_F(Bench, EveryFormSaysWhatItRestsOn) {
  const auto bench = [&](const std::string& boards) {
    support::Exit exit = friends4({"bench", "--boards", write("f", boards), "--seconds", "0.01",
                                   "--json", "json", "--html", "html", "--markdown", "md"});
    EXPECT_THAT(exit, Exits(0, HasSubstr("Overall")));
    return exit;
  };
  const auto context = [&] { return support::Json::parse(read("json"))["context"]; };
  const std::string text = bench("AA\nAB\n").out;
  const auto first = context();
  for (const std::string& form : {text, read("json"), read("html"), read("md")}) {
    std::string plain = form;
    std::erase(plain, '\\');
    for (const char* key : {"version", "date", "input_hash"})
      EXPECT_THAT(plain, HasSubstr(first[key].get<std::string>()));
    EXPECT_THAT(plain, HasSubstr("With so few boards the CPU learns"));
  }
  bench("aa\r\nab\r\n");
  EXPECT_EQ(context()["input_hash"], first["input_hash"]);
  bench("AA\nBA\n");
  EXPECT_NE(context()["input_hash"], first["input_hash"]);
}

TEST_F(Bench, CpuCapsEveryContender) {
  const std::vector<Build> builds = find_representation("simd").builds();
  const std::string lowest(builds.back().instruction_set);
  EXPECT_THAT(friends4({"bench", "--cpu", "simd@" + lowest, "--builds", "--using", "simd",
                        "--workload", "random-4", "--seconds", "0.01", "--json", "out"}),
              Exits(0, HasSubstr("Overall, pick simd@" + lowest + ".")));
  EXPECT_EQ(support::Json::parse(read("out"))["context"]["instruction_set"], lowest);
  EXPECT_THAT(friends4({"bench", "--cpu", "AVX9"}),
              Exits(2, AllOf(HasSubstr("no build is called 'AVX9'"), HasSubstr(lowest))));
  EXPECT_THAT(friends4({"list"}, {{cpu_variable, lowest}}),
              Exits(0, testing::ContainsRegex("32x32 +@" + lowest + "  ")));
}

TEST(CpuVariable, IsReadByEveryWayIntoTheLibrary) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // A new process, which has not read it yet.
  const auto refuses = [](auto call) {
    setenv(cpu_variable, "none", 1);
    try {
      call();
    } catch (const std::invalid_argument&) {
      std::exit(3);
    }
  };
  for (const int side : {2, 40, 70}) {
    const Size size{side, side};
    EXPECT_EXIT(refuses([&] { solve(Board::from_cells(size, std::vector<Cell>(size.area()))); }),
                testing::ExitedWithCode(3), "");
  }
  EXPECT_EXIT(refuses([] { solution(2, 2, {"AA", "AA"}); }), testing::ExitedWithCode(3), "");
}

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
      Exits(0, HasSubstr("mine/mixed sizes")));
}

TEST_F(Bench, BreaksAMixedFileDownBySize) {
  const std::string wide(40, 'A');
  EXPECT_THAT(friends4({"bench", "--boards",
                        write("f", "AA\nAA\n\nABC\nABC\n\n" + wide + "\n" + wide + "\n\n" + wide +
                                       "A\n" + wide + "A"),
                        "--seconds", "0.01", "--details"}),
              Exits(0, AllOf(HasSubstr("f at mixed sizes"), HasSubstr("f at up to 8x8"),
                             HasSubstr("f at longest side 33 to 64 (2 boards)"))));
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

TEST_F(Bench, TheBenchmarksTakeAnyBoards) {
  const std::string program = support::program_folder() / "friends4-benchmarks";
  EXPECT_THAT(support::run(
                  {{program, "--workload", "random-5..6", "--size=9x7", "--benchmark_list_tests"}}),
              Exits(0, AllOf(HasSubstr("simd/random-5/9x7\n"),
                             HasSubstr("call/play/random-6/9x7\n"), Not(HasSubstr("30x30")))));
  EXPECT_THAT(support::run({{program, "--size", "9"}}), Exits(2, HasSubstr("'9'")));
}

TEST_F(Bench, TheRegressionVerbsPassBoardsOn) {
  const std::string program = support::program_folder() / "friends4-benchmarks";
  write("my boards", "AAB\nAAB\n\nCC\nCC\n");
  EXPECT_THAT(friends4({"bench", "compare", program, program, "--boards", "my boards", "--filter",
                        "^grid/", "--metric", "allocations"}),
              Exits(0, HasSubstr("grid/boards/mixed")));
  EXPECT_THAT(friends4({"bench", "bisect", "a", "b", "--workload", "random-99"}),
              Exits(2, HasSubstr("random-99")));
  EXPECT_THAT(friends4({"bench", "history", "a..b", "--boards", "none"}),
              Exits(2, HasSubstr("none")));
}

}  // namespace
}  // namespace friends4::bench
