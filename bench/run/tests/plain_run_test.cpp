// The gate sees what a plain run of a real Google Benchmark program sees.
#include "core/support/process/cores.hpp"
#include "core/tests/program_test.hpp"
#include "one_benchmark.hpp"

namespace friends4::bench {
namespace {

using testing::ContainsRegex;

class PlainRun : public ProgramTest {
 protected:
  support::Exit compare(const std::string& filter, std::vector<std::string> more = {}) {
    more.insert(more.begin(), {"bench", "compare", program(1), program(2), "--filter", filter,
                               "--seconds", "500", "--json", "out"});
    return friends4(more);
  }

  static std::string program(int factor) {
    return support::program_folder() / ("plain-" + std::to_string(factor));
  }

  OneBenchmark run(const std::string& name) { return {{program(1)}, name, folder.path()}; }
};

const auto doubled = Exits(1, ContainsRegex("slower +.100.0%"));

TEST_F(PlainRun, ARareCostIsFoundAndIsPartOfTheTimeShown) {
  EXPECT_THAT(compare("^flush"),
              Exits(1, AllOf(ContainsRegex("flush/new[^\n]* slower[^\n]*by full runs"),
                             ContainsRegex("flush/both[^\n]* same[^\n]* (9..|1.00) [nu]s"))));
}

TEST_F(PlainRun, TheCountsCoverAFullRunWhereThatDiffers) {
  EXPECT_THAT(compare("^grows", {"--metric", "allocations", "--metric", "peak-memory", "--metric",
                                 "instructions"}),
              Exits(1, HasSubstr("3 worse.")));
}

TEST_F(PlainRun, EachSideReadsTheInputThatItsOwnMainWrote) {
  EXPECT_THAT(compare("^reads_input", {"--arg", "write"}), doubled);
}

TEST_F(PlainRun, AProgramMayTakeALock) {
  EXPECT_THAT(compare("^locks_lazily"), doubled);
  for (const char* kind : {"create", "flock"}) {
    EXPECT_THAT(compare("^name/latin", {"--arg", kind}), doubled) << kind;
    EXPECT_EQ(std::filesystem::exists(folder / "main.lock"), kind == std::string("flock"));
  }
}

TEST_F(PlainRun, NoNameHidesABenchmark) {
  EXPECT_THAT(compare("^name/"), Exits(1, HasSubstr("2 slower and 2 same")));
  EXPECT_THAT(compare("^numbered", {"--metric", "work", "--arg=--benchmark_min_time=0.001"}),
              Exits(1, ContainsRegex("worse +.100.0%")));
}

TEST_F(PlainRun, TheMainThreadNeedNotEnterTheLoop) {
  EXPECT_THAT(compare("^off_main_thread"), doubled);
  EXPECT_THAT(compare("^off_main_thread", {"--metric", "allocations"}),
              Exits(0, ContainsRegex("same +.0.0% +exact +0 +0")));
}

TEST_F(PlainRun, SleepsAndChildrenCallForTheWallClock) {
  EXPECT_TRUE(run("sleeps/iterations:50").traits.waits);
  EXPECT_TRUE(run("forks/iterations:50").traits.has_helpers);
  EXPECT_FALSE(run("name/twin/manual_time").traits.is_exclusive);
}

TEST(Traits, OfABenchmarkThatOnlyComputesHoldsOnABusyMachine) {
  Traits traits;
  traits.learn(
      {.series = Series{.name = "a", .times = {100}, .wall_times = {300}},
       .usage = {.cpu_seconds = 1, .main_thread_seconds = 1, .waits = 2, .bytes_written = 0}});
  EXPECT_TRUE(traits.can_share_core());
  EXPECT_FALSE(traits.needs_wall_clock());
}

TEST_F(PlainRun, ACrashInOneInvocationIsNotTakenForALock) {
  EXPECT_THAT(compare("^crashes_once"), Exits(1, ContainsRegex("failed.*signal 6")));
}

TEST_F(PlainRun, OnlyABenchmarkWithoutThreadsIsPinned) {
  const auto cores_of = [&](const char* name) {
    return run(name).samples[0].series->counters["cores"][0];
  };
  EXPECT_EQ(cores_of("cores/threads:1"), 1);
  EXPECT_EQ(cores_of("cores/threads:2"), support::usable_cores().size());
}

}  // namespace
}  // namespace friends4::bench
