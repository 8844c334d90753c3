// `bench compare` on saved results.
#include <fmt/format.h>

#include "core/support/json_file.hpp"
#include "core/tests/program_test.hpp"

namespace friends4::bench {
namespace {

using testing::ContainsRegex;

class CompareSaved : public ProgramTest {
 protected:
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

TEST_F(CompareSaved, SavedFilesAreUnpairedAndMayDifferInUnitAndOrder) {
  EXPECT_THAT(
      against_base(
          rows("b", 5, R"(, "time_unit": "us", "rate": NaN)") +
          rows("a", 100, R"(, "rate": -Infinity)") +
          R"({"name": "b_BigO", "run_name": "b", "run_type": "aggregate", "aggregate_name": "BigO"},)"),
      Exits(0, AllOf(HasSubstr("2 same"), HasSubstr("unpaired"))));
  EXPECT_THAT(against_base(rows("a", 200)),
              Exits(1, AllOf(ContainsRegex("b +removed"), HasSubstr("both sides: +100.0%"))));
}

TEST_F(CompareSaved, AggregatesAloneAreEnoughButOneRunIsNot) {
  const std::string aggregate =
      R"(, "run_name": "a", "run_type": "aggregate", "repetitions": 9, "aggregate_name": )";
  EXPECT_THAT(against_base(rows("a_mean", 200, aggregate + "\"mean\"", 1) +
                           rows("a_stddev", 1, aggregate + "\"stddev\"", 1)),
              Exits(1, ContainsRegex("a +slower")));
  EXPECT_THAT(against_base(rows("a", 200, "", 1)),
              Exits(2, ContainsRegex("a +unsure.*repetitions are needed")));
}

TEST_F(CompareSaved, AnUnsureRowSaysWhatSlowdownRemainsPossible) {
  EXPECT_THAT(against_base(rows("a", 101.9) + rows("b", 5000)),
              Exits(0, HasSubstr("1 benchmark is unsure: a slowdown of up to 2.1% is not")));
  EXPECT_THAT(against_base(rows("a", 98.1) + rows("b", 5000)),
              Exits(0, HasSubstr("1 benchmark is unsure, but not slower.")));
}

TEST_F(CompareSaved, ASavedErrorIsNeverFaster) {
  EXPECT_THAT(against_base(rows("a", 0, R"(, "error_occurred": true, "error_message": "oops")")),
              Exits(1, ContainsRegex("a +failed +oops")));
  EXPECT_THAT(against_base(rows("a", 0, R"(, "skipped": true, "skip_message": "no AVX")")),
              Exits(1, ContainsRegex("a +failed +no AVX")));
}

TEST_F(CompareSaved, ANewBenchmarkThatSkipsIsAddedAndOneWithAnErrorFails) {
  const std::string both = rows("a", 100) + rows("b", 5000);
  EXPECT_THAT(against_base(both + rows("c", 0, R"(, "skipped": true, "skip_message": "no AVX")")),
              Exits(0, ContainsRegex("c +added +no AVX")));
  EXPECT_THAT(against_base(both + rows("c", 0, R"(, "error_occurred": true)")),
              Exits(1, ContainsRegex("c +failed")));
}

TEST_F(CompareSaved, NamesThatDifferOnlyInTheLibrarysSettingsAreOneBenchmark) {
  for (const std::string ending : {"/real_time", "/min_time:0.100", "/iterations:5/repeats:2",
                                   "/process_time/manual_time", "/threads:2"}) {
    EXPECT_THAT(against_base(rows("a" + ending, 200, R"(, "real_time": 200)") + rows("b", 5000)),
                Exits(1, HasSubstr("1 slower and 1 same")))
        << ending;
  }
}

TEST_F(CompareSaved, ACounterThatIsLostOrNotANumberInNewFails) {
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

TEST_F(CompareSaved, ARateThatRisesIsNoRegressionAndOneThatFallsIs) {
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

TEST_F(CompareSaved, ACounterMayFallToZeroOrRiseFromIt) {
  saved("some", rows("a", 1, R"(, "misses": 5)"));
  saved("none", rows("a", 1, R"(, "misses": 0)"));
  EXPECT_THAT(friends4({"bench", "compare", "some", "none", "--metric", "misses"}),
              Exits(0, ContainsRegex("better +-100.0% .* 5 +0\n")));
  EXPECT_THAT(friends4({"bench", "compare", "none", "some", "--metric", "misses"}),
              Exits(1, ContainsRegex("worse +.500.0% .* 0 +5\n")));
  saved("few", rows("a", 1, R"(, "misses": 0.001)"));
  EXPECT_THAT(friends4({"bench", "compare", "none", "few", "--metric", "misses"}),
              Exits(1, ContainsRegex("worse +.100.0% .* 0 +0.001\n")));
  EXPECT_THAT(friends4({"bench", "compare", "some", "none", "--metric", "misses:lower-is-worse"}),
              Exits(1, ContainsRegex("worse +.500.0% .* 5 +0\n")));
}

TEST_F(CompareSaved, TextRoundTheJsonDoesNoHarm) {
  const std::string file = saved("x", rows("a", 1));
  EXPECT_THAT(friends4({"bench", "compare", file,
                        write("y", "mode {fast}\r\n" + read(file) + "\r\ndone {ok}")}),
              Exits(0, HasSubstr("1 same")));
  EXPECT_THAT(friends4({"bench", "compare", file, write("y", read(file) + read(file))}),
              Exits(2, HasSubstr("y: not a result file")));
}

TEST_F(CompareSaved, WarnsWhenTheMachinesDiffer) {
  EXPECT_THAT(
      friends4({"bench", "compare", saved("x", rows("a", 1), "2"), saved("y", rows("a", 1), "8")}),
      Exits(0, HasSubstr("differ in num_cpus: 2 in OLD, 8 in NEW")));
  EXPECT_THAT(friends4({"bench", "compare", "x", saved("y", rows("a", 1), "2.0")}),
              Exits(0, Not(HasSubstr("differ in"))));
}

TEST_F(CompareSaved, ATimeInQuotesIsBadInputAndNoFailure) {
  EXPECT_THAT(friends4({"bench", "compare", saved("x", rows("a", 1)),
                        saved("y", R"({"name": "a", "cpu_time": "1"},)")}),
              Exits(2, HasSubstr("a has its cpu_time in quotes")));
}

TEST_F(CompareSaved, ReadsVersion1OfOurOwnRankings) {
  const std::string start =
      R"({"format": "friends4 bench", "format_version": 1, "workloads": [{"name": "deep", "size": "8x8", "ranking": [{"name": "grid", "slices": )";
  EXPECT_THAT(friends4({"bench", "compare", write("x", start + "[100, 101, 100, 99]}]}]}"),
                        write("y", start + "[50, 51, 50, 50]}]}]}")}),
              Exits(0, ContainsRegex("grid/deep/8x8 +faster")));
}

TEST_F(CompareSaved, AnOpenVerdictIsInconclusiveAndNeverPasses) {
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

TEST_F(CompareSaved, ACounterMayHaveTheNameOfAField) {
  EXPECT_THAT(against_base(rows(
                  "a", 100, R"(, "skipped": 3.0, "cpu_time": 7.0, "name": 1.0, "run_type": 2.0)")),
              Exits(0, ContainsRegex("a +same")));
}

TEST_F(CompareSaved, TwoBenchmarksOfOneNameStayApart) {
  const std::string first = rows("a", 100, R"(, "family_index": 0)");
  EXPECT_THAT(
      friends4({"bench", "compare", saved("x", first + rows("a", 100, R"(, "family_index": 1)")),
                saved("y", rows("a", 200, R"(, "family_index": 1)") + first), "--filter", "^a$"}),
      Exits(1, AllOf(ContainsRegex("a #2 +slower"), ContainsRegex("a +same"))));
}

TEST_F(CompareSaved, AnOlderFilesAggregatesAreNoBenchmarks) {
  EXPECT_THAT(against_base(rows("a", 100) + rows("a_mean", 100, "", 1) +
                           rows("a_stddev", 0, "", 1) + rows("b", 5000) + rows("running_mean", 1)),
              Exits(0, HasSubstr("1 added and 2 same")));
}

TEST_F(CompareSaved, AFileNeverFailsAgainstItself) {
  saved("x", rows("no cpu", 0, R"(, "real_time": 5)") + rows("no time", 0) +
                 rows("a_max", 1,
                      R"(, "run_name": "a", "run_type": "aggregate", "aggregate_name": "max")", 1));
  EXPECT_THAT(
      friends4({"bench", "compare", "x", "x"}),
      Exits(2, AllOf(ContainsRegex("no cpu +same[^\n]*by wall time"), HasSubstr("2 unsure"))));
}

TEST_F(CompareSaved, WallTimeThatTheCpuTimeHidesDoesNotPass) {
  EXPECT_THAT(friends4({"bench", "compare", saved("x", rows("a", 100, R"(, "real_time": 100)")),
                        saved("y", rows("a", 100, R"(, "real_time": 200)"))}),
              Exits(2, ContainsRegex("a +unsure +.100.0%.*it waits longer")));
  EXPECT_THAT(
      friends4({"bench", "compare", "x", saved("y", rows("a", 200, R"(, "real_time": 200)", 1))}),
      Exits(2, AllOf(HasSubstr("1 unsure"), Not(HasSubstr("wall time")))));
}

TEST_F(CompareSaved, AnAbsurdRatioStillMakesAPage) {
  EXPECT_THAT(friends4({"bench", "compare", saved("x", rows("a", 1e-300)),
                        saved("y", rows("a", 1e300)), "--html", "out"}),
              Exits(1, HasSubstr("slower")));
  EXPECT_LT(read("out").size(), 20'000U);
}

TEST_F(CompareSaved, AnOpenRowSaysWhatWouldSettleIt) {
  EXPECT_THAT(
      against_base(rows("a", 80, "", 1) + rows("a", 130, "", 1) + rows("a", 100, "", 1)),
      Exits(2, ContainsRegex("a +unsure.*at most .52.[0-9]%; more repetitions or --threshold 27")));
}

TEST_F(CompareSaved, AGainIsInTheHeadline) {
  EXPECT_THAT(against_base(rows("a", 40) + rows("b", 5000)),
              Exits(0, HasSubstr("Benchmarks: an improvement, and no regression found, from")));
}

TEST_F(CompareSaved, AListOfMetricsDoesNotSwallowTheSides) {
  saved("x", rows("a", 1, R"(, "sum": 5)"));
  saved("y", rows("a", 2, R"(, "sum": 5)"));
  EXPECT_THAT(friends4({"bench", "compare", "--metric", "time", "x", "y", "--seconds", "1"}),
              Exits(1, HasSubstr("1 slower.")));
  EXPECT_THAT(friends4({"bench", "compare", "x", "y", "--metric", "time", "sum"}),
              Exits(1, HasSubstr("1 slower and 1 same")));
}

TEST_F(CompareSaved, AReportOnStdoutHasItToItself) {
  const support::Exit exit =
      friends4({"bench", "compare", saved("x", rows("a", 1)), "x", "--json", "-"});
  EXPECT_EQ(support::Json::parse(exit.out)["benchmarks"][0]["verdict"], "same");
  EXPECT_THAT(exit.err, HasSubstr("1 same"));
  EXPECT_THAT(friends4({"bench", "compare", "x", "x", "--json", "-", "--html", "-"}),
              Exits(2, HasSubstr("only one report")));
}

TEST_F(CompareSaved, NoReportReplacesTheSettings) {
  EXPECT_THAT(friends4({"bench", "compare", saved("x", rows("a", 1)), "x", "--json",
                        write("friends4.json", "{}")}),
              Exits(2, HasSubstr("is for a project's settings")));
  EXPECT_EQ(read("friends4.json"), "{}");
}

TEST_F(CompareSaved, AnOptionBeforeTheVerbIsRefused) {
  EXPECT_THAT(friends4({"bench", "--json", "out", "compare", saved("x", rows("a", 1)), "x"}),
              Exits(2, ContainsRegex("compare.* excludes --json")));
}

TEST_F(CompareSaved, BadFilesExitWith2) {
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
