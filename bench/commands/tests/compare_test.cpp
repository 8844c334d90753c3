#include <fmt/format.h>

#include <csignal>

#include "bench/run/side.hpp"
#include "core/support/json_file.hpp"
#include "core/tests/program_test.hpp"

namespace friends4::bench {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;

class Compare : public ProgramTest {
 protected:
  std::string fake(const std::string& name, const std::string& times) {
    fs::copy_file(FAKES "/benchmarks", folder / name, fs::copy_options::overwrite_existing);
    write(name + ".times", times);
    return name;
  }

  // Its made-up times settle a comparison long before these seconds are spent.
  support::Exit live(const std::string& before, const std::string& after,
                     std::vector<std::string> more = {}) {
    more.insert(more.begin(), {"bench", "compare", fake("old one", before), fake("new; one", after),
                               "--seconds", "500"});
    return friends4(more);
  }

  static std::string rows(const std::string& name, double time, const std::string& more = "",
                          int count = 6) {
    std::string text;
    for (int index = 0; index < count; ++index) {
      text += fmt::format(R"({{"name": "{}", "cpu_time": {}{}}},)", name,
                          time * (1 + 0.001 * index), more);
    }
    return text;
  }

  std::string saved(const std::string& name, std::string all_rows, const std::string& cpus = "2") {
    if (!all_rows.empty()) all_rows.pop_back();
    return write(name, fmt::format(R"({{"context": {{"num_cpus": {}}}, "benchmarks": [{}]}})", cpus,
                                   all_rows));
  }

  support::Exit against_base(const std::string& new_rows) {
    return friends4({"bench", "compare", saved("base", rows("a", 100) + rows("b", 5000)),
                     saved("new", new_rows)});
  }
};

TEST_F(Compare, GivesEachVerdictOnExecutables) {
  EXPECT_THAT(live("up\t100\ndown\t100\nlevel\t100\ngone\t1\n",
                   "up\t120\ndown\t80\nlevel\t101\nfresh\t1\n", {"--json", "out"}),
              Exits(1, AllOf(ContainsRegex("up +slower +.20.0%"), ContainsRegex("down +faster"),
                             ContainsRegex("level +same"), ContainsRegex("gone +removed"),
                             ContainsRegex("fresh +added"))));
  EXPECT_THAT(
      read("out"),
      ContainsRegex("\"name\": \"up\",\n *\"verdict\": \"slower\",\n *\"change\": 0.(2|19)"));
}

TEST_F(Compare, TheThresholdAndTheFilterDecideWhatCounts) {
  EXPECT_THAT(live("a\t100\n", "a\t104\n", {"--threshold", "5"}), Exits(0, HasSubstr("1 same")));
  EXPECT_THAT(live("a\t100\nb\t1\n", "a\t200\nb\t1\n", {"--filter", "^b"}),
              Exits(0, HasSubstr("1 same")));
  EXPECT_THAT(live("a\t1\n", "a\t1\n", {"--filter", "z"}),
              Exits(2, HasSubstr("no benchmark matches 'z'")));
  EXPECT_THAT(live("a\t1\n", "a\t1\n", {"--filter", "("}),
              Exits(2, HasSubstr("not an extended regular expression")));
}

TEST_F(Compare, ACrashOrAnErrorFailsThatBenchmarkAlone) {
  EXPECT_THAT(live("a\t1\nb\t1\nc\t1\n", "a\tcrash\nb\terror\nc\t1\n"),
              Exits(1, AllOf(ContainsRegex("a +failed.*signal 11"),
                             ContainsRegex("b +failed.*wrong answer"), ContainsRegex("c +same"))));
  EXPECT_THAT(live("a\terror\n", "a\t1\n"), Exits(0, ContainsRegex("a +unsure")));
}

TEST_F(Compare, AHungBenchmarkFailsInRealTime) {
  EXPECT_THAT(live("a\t1\n", "a\thang\n", {"--timeout", "2"}),
              Exits(1, ContainsRegex("a +failed.*did not end in time")));
}

TEST_F(Compare, AHangOnBothSidesTimesNothing) {
  EXPECT_THAT(live("a\thang\n", "a\thang\n", {"--timeout", "0.01"}),
              Exits(2, ContainsRegex("a +unsure.*either side.*did not end in time")));
}

TEST_F(Compare, AnInterruptWritesWhatIsKnownAndLeavesNoProcess) {
  fs::create_directory(folder / "tmp");
  support::Process compare(
      {.arguments = {"sh", "-c", R"(echo $$ >&4; exec "$@")", "sh",
                     support::program_folder() / "friends4", "bench", "compare",
                     fake("a", "y\terror\nx\thang\n"), "a", "--json", "out"},
       .environment = {{"TMPDIR", folder / "tmp"}},
       .directory = folder.path()});
  const pid_t started = std::stoi(compare.receive(support::tool_timeout).value());
  while (!fs::exists(folder / "a.hung") || fs::is_empty(folder / "a.hung")) usleep(1000);
  const std::string hung = std::to_string(std::stoi(read("a.hung")));
  kill(started, SIGTERM);
  const support::Exit exit = compare.finish(support::tool_timeout);
  EXPECT_EQ(exit.code, SIGTERM);
  EXPECT_THAT(exit.out, HasSubstr("interrupted"));
  EXPECT_FALSE(fs::exists("/proc/" + hung));
  EXPECT_THAT(read("out"), AllOf(HasSubstr("wrong answer"), HasSubstr("not measured")));
  EXPECT_TRUE(fs::is_empty(folder / "tmp"));
}

TEST_F(Compare, NamesStayTextInEveryReport) {
  const std::string name = "f<a|b>(*$x)[1]{2}^";
  EXPECT_THAT(live(name + "\t1\n", name + "\t2\n", {"--markdown", "md", "--html", "html"}),
              Exits(1, HasSubstr(name + "  slower")));
  EXPECT_THAT(read("md"), HasSubstr(R"(| f&lt;a\|b&gt;(\*\$x)\[1\]{2}^ | slower |)"));
  EXPECT_THAT(read("html"),
              AllOf(HasSubstr("f&#60;a|b&#62;"), Not(HasSubstr("<a|b>")), Not(HasSubstr("http"))));
}

TEST_F(Compare, SavedFilesAreUnpairedAndMayDifferInUnitAndOrder) {
  EXPECT_THAT(
      against_base(
          rows("b", 5, R"(, "time_unit": "us", "rate": NaN)") +
          rows("a", 100, R"(, "rate": -Infinity)") +
          R"({"name": "b_BigO", "run_name": "b", "run_type": "aggregate", "aggregate_name": "BigO"},)"),
      Exits(0, AllOf(HasSubstr("2 same"), HasSubstr("unpaired"))));
  EXPECT_THAT(against_base(rows("a", 200)),
              Exits(1, AllOf(ContainsRegex("b +removed"), HasSubstr("both sides: +100.0%"))));
}

TEST_F(Compare, AggregatesAloneAreEnoughButOneRunIsNot) {
  const std::string aggregate =
      R"(, "run_name": "a", "run_type": "aggregate", "repetitions": 9, "aggregate_name": )";
  EXPECT_THAT(against_base(rows("a_mean", 200, aggregate + "\"mean\"", 1) +
                           rows("a_stddev", 1, aggregate + "\"stddev\"", 1)),
              Exits(1, ContainsRegex("a +slower")));
  EXPECT_THAT(against_base(rows("a", 200, "", 1)),
              Exits(2, ContainsRegex("a +unsure.*repetitions are needed")));
}

TEST_F(Compare, ASavedErrorIsNeverFaster) {
  EXPECT_THAT(against_base(rows("a", 0, R"(, "error_occurred": true, "error_message": "oops")")),
              Exits(1, ContainsRegex("a +failed +oops")));
  EXPECT_THAT(against_base(rows("a", 0, R"(, "skipped": true, "skip_message": "no AVX")")),
              Exits(1, ContainsRegex("a +failed +no AVX")));
}

TEST_F(Compare, ANewBenchmarkThatSkipsIsAddedAndOneWithAnErrorFails) {
  const std::string both = rows("a", 100) + rows("b", 5000);
  EXPECT_THAT(against_base(both + rows("c", 0, R"(, "skipped": true, "skip_message": "no AVX")")),
              Exits(0, ContainsRegex("c +added +no AVX")));
  EXPECT_THAT(against_base(both + rows("c", 0, R"(, "error_occurred": true)")),
              Exits(1, ContainsRegex("c +failed")));
}

TEST_F(Compare, NamesThatDifferOnlyInTheLibrarysSettingsAreOneBenchmark) {
  for (const std::string ending : {"/real_time", "/min_time:0.100", "/iterations:5/repeats:2",
                                   "/process_time/manual_time", "/threads:2"}) {
    EXPECT_THAT(against_base(rows("a" + ending, 200, R"(, "real_time": 200)") + rows("b", 5000)),
                Exits(1, HasSubstr("1 slower and 1 same")))
        << ending;
  }
  EXPECT_THAT(live("a/threads:1\t1\na/threads:4\t1\n", "a/threads:1\t1\na/threads:8\t2\n"),
              Exits(0, HasSubstr("1 removed, 1 added and 1 same")));
  EXPECT_THAT(live("a\t1\n", "a/min_time:0.100\t2\n", {"--filter", "^a$"}),
              Exits(1, HasSubstr("1 slower.")));
}

TEST_F(Compare, ACounterThatIsLostOrNotANumberInNewFails) {
  saved("x", rows("a", 1, R"(, "sum": 5)"));
  for (const char* flag : {"--metric", "--checksum"}) {
    for (const char* counter : {"", R"(, "sum": NaN)"}) {
      EXPECT_THAT(
          friends4({"bench", "compare", "x", saved("y", rows("a", 1, counter)), flag, "sum"}),
          Exits(1, ContainsRegex("failed.*sum")))
          << flag << counter;
    }
    EXPECT_THAT(friends4({"bench", "compare", "x", "x", flag, "sun", "--shard", "2/2"}),
                Exits(2, HasSubstr("no benchmark has a counter called 'sun'")));
  }
}

TEST_F(Compare, ARateThatRisesIsNoRegressionAndOneThatFallsIs) {
  const auto with_rate = [](double nanoseconds) {
    std::string text;
    for (const double time : {nanoseconds, 1.001 * nanoseconds, 1.002 * nanoseconds})
      text += rows("a", time, fmt::format(R"(, "boards": {})", 1e9 / time), 1);
    return text;
  };
  saved("slow", with_rate(200));
  saved("fast", with_rate(100));
  EXPECT_THAT(friends4({"bench", "compare", "slow", "fast", "--metric", "boards"}),
              Exits(0, ContainsRegex("better.* 4.99501e.06 +9.99001e.06")));
  EXPECT_THAT(friends4({"bench", "compare", "fast", "slow", "--metric", "boards"}),
              Exits(1, AllOf(HasSubstr("1 worse"), Not(HasSubstr("CPU time")))));
}

TEST_F(Compare, TextRoundTheJsonDoesNoHarm) {
  const std::string file = saved("x", rows("a", 1));
  EXPECT_THAT(friends4({"bench", "compare", file,
                        write("y", "mode {fast}\r\n" + read(file) + "\r\ndone {ok}")}),
              Exits(0, HasSubstr("1 same")));
  EXPECT_THAT(friends4({"bench", "compare", file, write("y", read(file) + read(file))}),
              Exits(2, HasSubstr("y: not a result file")));
}

TEST_F(Compare, WarnsWhenTheMachinesDiffer) {
  EXPECT_THAT(
      friends4({"bench", "compare", saved("x", rows("a", 1), "2"), saved("y", rows("a", 1), "8")}),
      Exits(0, HasSubstr("differ in num_cpus: 2 in OLD, 8 in NEW")));
  EXPECT_THAT(friends4({"bench", "compare", "x", saved("y", rows("a", 1), "2.0")}),
              Exits(0, Not(HasSubstr("differ in"))));
}

TEST_F(Compare, ATimeInQuotesIsBadInputAndNoFailure) {
  EXPECT_THAT(friends4({"bench", "compare", saved("x", rows("a", 1)),
                        saved("y", R"({"name": "a", "cpu_time": "1"},)")}),
              Exits(2, HasSubstr("a has its cpu_time in quotes")));
}

TEST_F(Compare, AnExecutableCanFaceASavedFile) {
  EXPECT_THAT(friends4({"bench", "compare", saved("x", rows("a", 100)), fake("y", "a\t150\n"),
                        "--seconds", "500"}),
              Exits(1, AllOf(ContainsRegex("a +slower"), HasSubstr("unpaired"))));
}

TEST_F(Compare, ReadsVersion1OfOurOwnRankings) {
  const std::string start =
      R"({"format": "friends4 bench", "format_version": 1, "workloads": [{"name": "deep", "size": "8x8", "ranking": [{"name": "grid", "slices": )";
  EXPECT_THAT(friends4({"bench", "compare", write("x", start + "[100, 101, 100, 99]}]}]}"),
                        write("y", start + "[50, 51, 50, 50]}]}]}")}),
              Exits(0, ContainsRegex("grid/deep/8x8 +faster")));
}

TEST_F(Compare, SparesTheShellsOwnChildrenAndAddsToItsFiles) {
  const std::string script =
      R"(echo kept >log; sleep 1000 & echo $! >id; exec "$0" bench compare a a --markdown /dev/stdout >>log)";
  fake("a", "x\t1\n");
  support::Process shell(
      {.arguments = {"sh", "-c", "setsid sh -c \"$1\" \"$0\"; echo >&4; sleep 1000",
                     support::program_folder() / "friends4", script},
       .directory = folder.path()});
  ASSERT_TRUE(shell.receive(support::tool_timeout));
  EXPECT_EQ(kill(std::stoi(read("id")), 0), 0);
  EXPECT_THAT(read("log"),
              AllOf(HasSubstr("kept"), HasSubstr("1 same"), HasSubstr("### Benchmarks")));
}

TEST_F(Compare, SparesAStrangerThatIsOrphanedWhileItRuns) {
  // The subshell ends once the comparison has begun, and the comparison only after that.
  const std::string script = R"(
    (sleep 1000 & echo $! >id; until [ -s a.hung ]; do sleep .01; done) &
    exec "$0" bench compare a a --timeout 0.5)";
  fake("a", "x\thang\n");
  support::Process shell({.arguments = {"sh", "-c", "sh -c \"$1\" \"$0\"; echo >&4; sleep 1000",
                                        support::program_folder() / "friends4", script},
                          .directory = folder.path()});
  ASSERT_TRUE(shell.receive(support::tool_timeout));
  EXPECT_THAT(support::read_file(fmt::format("/proc/{}/stat", std::stoi(read("id")))),
              HasSubstr("(sleep) S"));
}

TEST_F(Compare, AProgramThatCannotBeAWorkerIsSaidToBeNone) {
  EXPECT_THAT(live("a\t1\n", "a\t1\n"), Exits(0, HasSubstr("each sample was a new process")));
}

TEST_F(Compare, SidesThatShareNoBenchmarkDoNotPass) {
  EXPECT_THAT(live("a\t1\n", "b\t1\n"), Exits(2, HasSubstr("share no benchmark")));
}

TEST_F(Compare, ShardsSplitTheSuiteWithNoneLeftOver) {
  const std::string times = "a\t1\nb\t1\nc\t1\n";
  EXPECT_THAT(live(times, times, {"--shard", "1/2"}),
              Exits(0, ContainsRegex("\na +same[^\n]*\nc +same[^\n]*\n\n")));
  EXPECT_THAT(live(times, times, {"--shard", "2/2"}),
              Exits(0, ContainsRegex("new\nb +same[^\n]*\n\n")));
  EXPECT_THAT(live(times, times, {"--shard", "4/4"}), Exits(0, HasSubstr("No benchmark falls")));
  EXPECT_THAT(live(times, times, {"--shard", "3/2"}), Exits(2, HasSubstr("--shard takes I/N")));
}

TEST_F(Compare, APatternHasItsOwnThresholdOrIsLeftOut) {
  EXPECT_THAT(live("io/a\t100\nb\t100\nc\t1\n", "io/a\t115\nb\t115\nc\t9\n",
                   {"--threshold-for", "^io/=20", "--filter=-^c"}),
              Exits(1, AllOf(ContainsRegex("io/a +same.*threshold 20%"),
                             HasSubstr("1 slower and 1 same"))));
  EXPECT_THAT(live("a\t1\n", "a\t1\n", {"--threshold-for", "a"}),
              Exits(2, HasSubstr("PATTERN=PERCENT")));
}

TEST_F(Compare, AnOpenVerdictIsInconclusiveAndNeverPasses) {
  std::vector<std::string> command{
      "bench", "compare",    saved("x", rows("a", 1, "", 1) + rows("b", 1, "", 1)),
      "x",     "--markdown", "md"};
  const support::Exit exit = friends4(command);
  EXPECT_THAT(exit, Exits(2, AllOf(HasSubstr("inconclusive"), Not(HasSubstr("--threshold")))));
  EXPECT_THAT(exit.out,
              AllOf(HasSubstr("repetitions are needed"), HasSubstr("not ruled out in a and b")));
  EXPECT_THAT(read("md"), AllOf(HasSubstr("### Benchmarks: inconclusive"),
                                HasSubstr("command: friends4 bench compare")));
  command.emplace_back("--strict");
  EXPECT_THAT(friends4(command), Exits(1, HasSubstr("inconclusive")));
}

TEST_F(Compare, ACounterMayHaveTheNameOfAField) {
  EXPECT_THAT(against_base(rows(
                  "a", 100, R"(, "skipped": 3.0, "cpu_time": 7.0, "name": 1.0, "run_type": 2.0)")),
              Exits(0, ContainsRegex("a +same")));
}

TEST_F(Compare, TwoBenchmarksOfOneNameStayApart) {
  const std::string first = rows("a", 100, R"(, "family_index": 0)");
  EXPECT_THAT(
      friends4({"bench", "compare", saved("x", first + rows("a", 100, R"(, "family_index": 1)")),
                saved("y", rows("a", 200, R"(, "family_index": 1)") + first), "--filter", "^a$"}),
      Exits(1, AllOf(ContainsRegex("a #2 +slower"), ContainsRegex("a +same"))));
}

TEST_F(Compare, AnOlderFilesAggregatesAreNoBenchmarks) {
  EXPECT_THAT(against_base(rows("a", 100) + rows("a_mean", 100, "", 1) +
                           rows("a_stddev", 0, "", 1) + rows("b", 5000) + rows("running_mean", 1)),
              Exits(0, HasSubstr("1 added and 2 same")));
}

TEST_F(Compare, AFileNeverFailsAgainstItself) {
  saved("x", rows("no cpu", 0, R"(, "real_time": 5)") + rows("no time", 0) +
                 rows("a_max", 1,
                      R"(, "run_name": "a", "run_type": "aggregate", "aggregate_name": "max")", 1));
  EXPECT_THAT(
      friends4({"bench", "compare", "x", "x"}),
      Exits(2, AllOf(ContainsRegex("no cpu +same[^\n]*by wall time"), HasSubstr("2 unsure"))));
}

TEST_F(Compare, WallTimeThatTheCpuTimeHidesDoesNotPass) {
  EXPECT_THAT(friends4({"bench", "compare", saved("x", rows("a", 100, R"(, "real_time": 100)")),
                        saved("y", rows("a", 100, R"(, "real_time": 200)"))}),
              Exits(2, ContainsRegex("a +unsure +.100.0%.*it waits longer")));
  EXPECT_THAT(
      friends4({"bench", "compare", "x", saved("y", rows("a", 200, R"(, "real_time": 200)", 1))}),
      Exits(2, AllOf(HasSubstr("1 unsure"), Not(HasSubstr("wall time")))));
}

TEST_F(Compare, AnAbsurdRatioStillMakesAPage) {
  EXPECT_THAT(friends4({"bench", "compare", saved("x", rows("a", 1e-300)),
                        saved("y", rows("a", 1e300)), "--html", "out"}),
              Exits(1, HasSubstr("slower")));
  EXPECT_LT(read("out").size(), 20'000U);
}

TEST_F(Compare, TheLibrarysVariablesAreIgnored) {
  EXPECT_THAT(
      friends4({"bench", "--workload", "random-4", "--size", "4x4", "--seconds", "0.01"},
               {{"BENCHMARK_OUT", write("mine", "kept")}, {"BENCHMARK_LIST_TESTS", "true"}}),
      Exits(0, HasSubstr("Overall")));
  EXPECT_EQ(read("mine"), "kept");
}

TEST_F(Compare, ASmallChangeBetweenTwoExecutablesIsNoAlarm) {
  EXPECT_THAT(
      live("a\t100\n", "a\t106\n"),
      Exits(0, ContainsRegex("a +unsure.*at most .6.0%, which may come from where the linker")));
}

TEST_F(Compare, AnOpenRowSaysWhatWouldSettleIt) {
  EXPECT_THAT(
      against_base(rows("a", 80, "", 1) + rows("a", 130, "", 1) + rows("a", 100, "", 1)),
      Exits(2, ContainsRegex("a +unsure.*at most .52.[0-9]%; more repetitions or --threshold 27")));
}

TEST_F(Compare, AGainIsInTheHeadline) {
  EXPECT_THAT(against_base(rows("a", 40) + rows("b", 5000)),
              Exits(0, HasSubstr("Benchmarks: an improvement, and no regression found, from")));
}

TEST_F(Compare, AListOfMetricsDoesNotSwallowTheSides) {
  saved("x", rows("a", 1, R"(, "sum": 5)"));
  saved("y", rows("a", 2, R"(, "sum": 5)"));
  EXPECT_THAT(friends4({"bench", "compare", "--metric", "time", "x", "y", "--seconds", "1"}),
              Exits(1, HasSubstr("1 slower.")));
  EXPECT_THAT(friends4({"bench", "compare", "x", "y", "--metric", "time", "sum"}),
              Exits(1, HasSubstr("1 slower and 1 same")));
}

TEST_F(Compare, AReportOnStdoutHasItToItself) {
  const support::Exit exit =
      friends4({"bench", "compare", saved("x", rows("a", 1)), "x", "--json", "-"});
  EXPECT_EQ(support::Json::parse(exit.out)["benchmarks"][0]["verdict"], "same");
  EXPECT_THAT(exit.err, HasSubstr("1 same"));
  EXPECT_THAT(friends4({"bench", "compare", "x", "x", "--json", "-", "--html", "-"}),
              Exits(2, HasSubstr("only one report")));
}

TEST_F(Compare, NoReportReplacesTheSettings) {
  EXPECT_THAT(friends4({"bench", "compare", saved("x", rows("a", 1)), "x", "--json",
                        write("friends4.json", "{}")}),
              Exits(2, HasSubstr("is for a project's settings")));
  EXPECT_EQ(read("friends4.json"), "{}");
}

TEST_F(Compare, AListOfBenchmarksMayBeJson) {
  write("lister",
        "#!/bin/sh\necho '{\n \"benchmarks\": [\n{\"name\": \"a/1\"},\n{\"name\": \"b\"}]}'\n");
  fs::permissions(folder / "lister", fs::perms::owner_all);
  EXPECT_THAT(open_side({}, folder / "lister").names, testing::ElementsAre("a/1", "b"));
}

TEST_F(Compare, AnOptionBeforeTheVerbIsRefused) {
  EXPECT_THAT(friends4({"bench", "--json", "out", "compare", saved("x", rows("a", 1)), "x"}),
              Exits(2, ContainsRegex("compare.* excludes --json")));
}

TEST_F(Compare, BadFilesExitWith2) {
  EXPECT_THAT(against_base(""),
              Exits(2, HasSubstr("new: it has no benchmarks, so there is nothing to compare")));
  EXPECT_THAT(friends4({"bench", "compare", "base", write("cut", read("base").substr(0, 70))}),
              Exits(2, HasSubstr("cut: the file ends early")));
  EXPECT_THAT(friends4({"bench", "compare", "base", write("text", "a 100 ns")}),
              Exits(2, HasSubstr("text: no JSON found")));
  EXPECT_THAT(friends4({"bench", "compare", "base", "/bin/true"}),
              Exits(2, HasSubstr("Is it a Google Benchmark executable?")));
  EXPECT_THAT(friends4({"bench", "compare", "base", "no-such-thing"}),
              Exits(2, HasSubstr("'no-such-thing' is n")));
}

}  // namespace
}  // namespace friends4::bench
