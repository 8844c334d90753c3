// Real Google Benchmark programs, kept alive as workers.
#include "core/support/json_file.hpp"
#include "core/tests/program_test.hpp"
#include "one_benchmark.hpp"

namespace friends4::bench {
namespace {

using testing::ContainsRegex;

class Workers : public ProgramTest {
 protected:
  support::Exit bench(const std::string& verb, const std::string& filter,
                      std::vector<std::string> more = {},
                      std::map<std::string, std::string> environment = {}) {
    more.insert(more.begin(),
                {"bench", verb, program(1), program(2), "--filter", filter, "--json", "out"});
    if (std::ranges::count(more, "--seconds") == 0) more.insert(more.end(), {"--seconds", "500"});
    return friends4(more, std::move(environment));
  }

  static std::string program(int factor) {
    return support::program_folder() / ("habits-" + std::to_string(factor));
  }
  support::Json result() { return support::Json::parse(read("out")); }

  std::vector<Sample> take(const std::string& name) {
    return OneBenchmark({program(1), program(2)}, name, folder.path()).samples;
  }
};

TEST_F(Workers, EachKindOfBenchmarkIsJudgedThoughMainSetsItsOwnFlags) {
  EXPECT_THAT(bench("compare", "^stated"),
              Exits(1, AllOf(HasSubstr("6 slower."), Not(HasSubstr("new process")))));
  const support::Json found = result();
  for (const auto& row : found["benchmarks"]) EXPECT_NEAR(row["change"], 1, 1e-6) << row["name"];
}

TEST_F(Workers, BothSidesRunTheSameIterations) {
  EXPECT_THAT(bench("compare", "^growing"),
              Exits(1, ContainsRegex("slower +.100.0% +.100.0% to .100.0%")));
}

TEST_F(Workers, ABenchmarksOwnSettingsKeepTheirMeaning) {
  EXPECT_EQ(take("stated/fixed/iterations:7/manual_time")[1].series->iterations, 7);
  EXPECT_EQ(take("stated/repeated/repeats:3/manual_time")[1].series->times.size(), 3U);
  const std::vector<Sample> long_ones = take("stated/long/min_time:1000.000/manual_time");
  EXPECT_GE(long_ones[0].series->iterations, 1e6);
  EXPECT_EQ(long_ones[0].series->iterations, long_ones[1].series->iterations);
}

TEST_F(Workers, ASampleIsLongEnoughToPayForItsSetUp) {
  EXPECT_GT(take("slow_set_up")[0].series->iterations, 1);
}

TEST_F(Workers, AThreadThatTheBenchmarkJoinsCounts) {
  EXPECT_GT(take("helper_thread")[0].time(), 1.9e6);
}

TEST_F(Workers, AFailureOnBothSidesIsNoRegressionAndHasTheProgramsMessage) {
  // The usual run, which confirms a crash, ends at once as well.
  EXPECT_THAT(bench("compare", "no_data|dies"), Exits(2, HasSubstr("nothing was timed")));
  EXPECT_THAT(bench("compare", "no_data|dies|^counters"),
              Exits(0, AllOf(ContainsRegex("no_data +unsure.*cannot open data.txt"),
                             ContainsRegex("dies +unsure.*the corpus is missing"))));
}

TEST_F(Workers, AnyCounterCanBeTheChecksum) {
  EXPECT_THAT(bench("compare", "^counters", {"--checksum", "equal"}),
              Exits(0, AllOf(HasSubstr("1 same"), Not(HasSubstr("No answers")))));
  EXPECT_THAT(bench("compare", "^counters", {"--checksum", "doubled"}),
              Exits(1, ContainsRegex("failed.*answers differ")));
  EXPECT_THAT(bench("compare", "^counters", {"--checksum", "oops"}),
              Exits(2, HasSubstr("no benchmark has a counter called 'oops'")));
  EXPECT_THAT(bench("compare", "^counters", {"--checksum", "doubled", "--metric", "allocations"}),
              Exits(1, ContainsRegex("failed.*answers differ")));
  EXPECT_THAT(bench("compare", "^counters", {"--checksum", "oops", "--metric", "allocations"}),
              Exits(2, HasSubstr("no benchmark has a counter called 'oops'")));
}

TEST_F(Workers, TheProgramGetsItsArgumentsAndItsFolder) {
  std::filesystem::create_directory(folder / "else where");
  EXPECT_THAT(
      bench("compare", "^only_in_full", {"--arg", "full", "--working-directory", "else where"}),
      Exits(1, HasSubstr("1 slower")));
  EXPECT_TRUE(std::filesystem::exists(folder / "else where/own.json"));
  EXPECT_THAT(bench("compare", ".", {"--working-directory", "missing"}),
              Exits(2, HasSubstr("missing, which is no folder")));
}

TEST_F(Workers, TheProgramGetsItsVariables) {
  EXPECT_THAT(bench("compare", "^only_in_full", {"--env", "FULL=a=b"}),
              Exits(1, HasSubstr("1 slower")));
  EXPECT_THAT(bench("compare", ".", {"--env", "FULL"}), Exits(2, HasSubstr("takes NAME=VALUE")));
}

TEST_F(Workers, WhatDoesNotFitInTheTimeIsNotMeasured) {
  EXPECT_THAT(bench("compare", "slow_set_up", {"--seconds", "0.1"}),
              Exits(2, AllOf(HasSubstr("Measuring 1 benchmark for up to"),
                             HasSubstr("inconclusive, with 1 of 1 not measured"),
                             ContainsRegex("unsure +not measured"), HasSubstr("--shard"))));
}

TEST_F(Workers, ACounterIsJudgedInItsDirection) {
  EXPECT_THAT(bench("compare", "^counters|^growing", {"--metric", "doubled"}),
              Exits(1, AllOf(HasSubstr("[doubled]"), HasSubstr("1 worse."))));
  EXPECT_EQ(result()["benchmarks"][0]["metric"], "doubled");
  EXPECT_THAT(bench("compare", "^counters", {"--metric", "doubled:lower-is-worse"}),
              Exits(0, ContainsRegex("better.* 1 +2")));
  EXPECT_THAT(bench("compare", "^counters", {"--metric", "dubled"}),
              Exits(2, HasSubstr("no benchmark has a counter called 'dubled'")));
}

TEST_F(Workers, ATotalIsJudgedForEachIteration) {
  EXPECT_THAT(bench("compare", "^operations/three", {"--metric", "total"}),
              Exits(1, ContainsRegex("worse +.100.0%.* 3 +6")));
}

TEST_F(Workers, OurOwnProgramIsOneAndHasAChecksum) {
  const std::string ours = support::program_folder() / "friends4-benchmarks";
  for (const char* name : {"call/read/random-4/8x8", "grid/deep/8x8"}) {
    const OneBenchmark run({ours, ours}, name, folder.path());
    EXPECT_GT(run.samples[0].series->counters.at("checksum")[0], 0);
    EXPECT_EQ(run.samples[0].series->counters.at("checksum"),
              run.samples[1].series->counters.at("checksum"));
    EXPECT_TRUE(run.traits.keeps_workers());
  }
}

TEST_F(Workers, OneMoreAllocationInAHundredFails) {
  EXPECT_THAT(
      bench("compare", "^allocates|^counters",
            {"--metric", "allocations", "--metric", "bytes", "--metric", "peak-memory"}),
      Exits(1, AllOf(ContainsRegex("allocates .allocations. +worse +.1.0% +exact +100 +101"),
                     ContainsRegex("allocates .bytes. +worse.* 100990 +201000"),
                     ContainsRegex("allocates .peak-memory. +worse.* 1000[0-9]{2} +20[0-9]{4}"),
                     HasSubstr("3 worse and 3 same"))));
}

TEST_F(Workers, TheHeapIsCountedWhereDlsymAllocatesAndRefusedUnderAnotherAllocator) {
  const auto count_with = [&](const std::string& library) {
    return bench("compare", "^allocates",
                 {"--metric", "allocations", "--env",
                  "LD_PRELOAD=" BUILD_FOLDER "/bench/run/tests/fakes/" + library});
  };
  for (const char* library : {"libold-dlsym.so", "libfailed-dlsym.so"})
    EXPECT_THAT(count_with(library), Exits(1, ContainsRegex("worse +.1.0%"))) << library;
  EXPECT_THAT(count_with("libown-new.so"),
              Exits(2, AllOf(HasSubstr("own allocator"), Not(HasSubstr("Compare revisions")))));
}

TEST_F(Workers, ASanitizersAllocatorIsNamedAsTheCause) {
  const std::string sanitized = support::program_folder() / "work-sanitized";
  EXPECT_THAT(friends4({"bench", "compare", sanitized, sanitized, "--metric", "allocations"}),
              Exits(2, HasSubstr("own allocator")));
}

TEST_F(Workers, HalfAPercentMoreInstructionsFailsAFineThreshold) {
  EXPECT_THAT(
      bench("compare", "^counted/plain|^counters",
            {"--metric", "instructions", "--threshold", "0.2"}),
      Exits(1, AllOf(ContainsRegex("worse +.0.5% +exact[^\n]*counted in (256|512) iterations"),
                     HasSubstr("1 worse and 1 same"))));
}

TEST_F(Workers, AHardwareCounterThatDoesNotRunGivesWayToCallgrind) {
  EXPECT_THAT(bench("compare", "^counted/plain", {"--metric", "instructions", "--threshold", "0.2"},
                    {{"IDLE_COUNTER", "1"}}),
              Exits(1, ContainsRegex("worse +.0.5% +exact")));
}

TEST_F(Workers, ACrashOnOneSideLeavesTheNextCountsAlike) {
  EXPECT_THAT(
      bench("compare", "^mended|^counters", {"--metric", "instructions", "--threshold", "0.2"}),
      Exits(0, HasSubstr("1 unsure and 1 same")));
}

TEST_F(Workers, ThreadsRepetitionsAndAMemoryManagerLeaveTheCountsRight) {
  EXPECT_THAT(bench("explain", "^counted", {"--seconds", "0.001"}),
              Exits(0, AllOf(HasSubstr("for each iteration"), Not(ContainsRegex(" -[0-9.]+ ")))));
  const support::Json found = result()["benchmarks"];
  const double plain = found[0]["old"]["instructions"];
  for (const support::Json& each : {found[1], found[2]}) {
    EXPECT_NEAR(each["old"]["instructions"].get<double>() / plain, 1, 0.002) << each["name"];
    EXPECT_NEAR(each["new"]["instructions"].get<double>() / plain, 1.1, 0.002) << each["name"];
    EXPECT_EQ(each["functions"][0]["name"], "count_to (habits.hpp)");
    EXPECT_THAT(each["lines"][0]["name"].get<std::string>(),
                HasSubstr("habits.hpp:5  for (int step"));
  }
}

TEST_F(Workers, SamplingDrawsTheFunctionThatTakesLongerInRealTime) {
  const support::Exit exit = bench("explain", "^sampled", {"--html", "page", "--seconds", "3"});
  if (exit.out.find("the kernel refused") != std::string::npos) GTEST_SKIP() << exit.out;
  ASSERT_THAT(exit, Exits(0, HasSubstr("interval")));
  std::map<std::string, double> ratios;
  const support::Json found = result();
  for (const auto& step : found["benchmarks"][0]["flame"]["callees"][0]["callees"])
    ratios[step["name"]] = step["new_ns"].get<double>() / step["old_ns"].get<double>();
  EXPECT_GT(ratios["slowed_step"], 2 * ratios["steady_step"]);
  EXPECT_GT(ratios["steady_step"], 0);
  EXPECT_THAT(read("page"), AllOf(HasSubstr("sampled&#60;a&#38;b&#62;"), Not(HasSubstr("<a&b>")),
                                  HasSubstr("slowed_step"), Not(HasSubstr("http"))));
}

TEST_F(Workers, WhereTheKernelForbidsSamplingTheCountsGoOn) {
  EXPECT_THAT(
      bench("explain", "^counted/threaded", {"--seconds", "500"}, {{"FORBID_SAMPLING", "1"}}),
      Exits(0, AllOf(HasSubstr("kernel.perf_event_paranoid"), HasSubstr("count_to (habits.hpp)"))));
}

#ifdef __x86_64__
TEST_F(Workers, InstructionsThatValgrindLacksGetTheWayOutAndNotItsLog) {
  EXPECT_THAT(bench("explain", "wide_vectors", {"--seconds", "0.001"}),
              Exits(2, AllOf(HasSubstr("-march=x86-64-v3"), Not(HasSubstr("==")))));
}
#endif

}  // namespace
}  // namespace friends4::bench
