// The gate sees what a plain run of a real Google Benchmark program sees.
#include "bench/measure/trial.hpp"
#include "bench/run/plain_runs.hpp"
#include "core/tests/program_test.hpp"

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

  static Habits habits_of(const std::string& name) {
    const Side side = open_side({}, program(1));
    PlainRuns runs({&side}, {support::tool_timeout});
    runs.first_run(name);
    return runs.habits(name);
  }
};

const auto doubled = Exits(1, ContainsRegex("slower +.100.0%"));

TEST_F(PlainRun, ARareCostIsFoundAndIsPartOfTheTimeShown) {
  EXPECT_THAT(compare("^flush"),
              Exits(1, AllOf(ContainsRegex("flush/new[^\n]* slower[^\n]*shows only in a long run"),
                             ContainsRegex("flush/both[^\n]* same[^\n]* (9..|1.00) [nu]s"),
                             HasSubstr("could have missed a late slowdown of up to"))));
}

TEST_F(PlainRun, TheCountsCoverAWholeRun) {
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
  EXPECT_TRUE(habits_of("sleeps/iterations:50").waits);
  EXPECT_TRUE(habits_of("forks/iterations:50").has_helpers);
  EXPECT_FALSE(habits_of("name/twin/manual_time").needs_solitude);
}

TEST(Habit, OfABenchmarkThatOnlyComputesHoldsOnABusyMachine) {
  Habits habits;
  habits.learn(
      {.series = Series{.name = "a", .times = {100}, .wall_times = {300}},
       .usage = {.cpu_seconds = 1, .main_thread_seconds = 1, .waits = 2, .bytes_written = 0}},
      /*shared_core=*/false);
  EXPECT_TRUE(habits.can_share_core());
  EXPECT_FALSE(habits.needs_wall_clock());
}

// OLD takes 100 ns by either clock.
Change judge_waiting(double new_cpu, double new_wall) {
  const Pair pair{.before = Series{.name = "a", .times = {100}, .wall_times = {100}},
                  .after = Series{.name = "a", .times = {new_cpu}, .wall_times = {new_wall}},
                  .needs_wall_clock = true};
  Trial trial("a", {}, 1);
  while (trial.wants_rounds()) {
    trial.add_short(0, pair);
    trial.end_visit();
  }
  trial.add_whole(pair);
  return trial.conclude();
}

TEST(Waiting, IsJudgedByBothClocks) {
  EXPECT_EQ(judge_waiting(100, 100).verdict, Verdict::same);
  EXPECT_EQ(judge_waiting(100, 300).verdict, Verdict::slower);
  EXPECT_TRUE(judge_waiting(100, 300).by_wall_clock);
  EXPECT_EQ(judge_waiting(150, 100).verdict, Verdict::slower);
  EXPECT_EQ(judge_waiting(110, 55).verdict, Verdict::faster);
}

}  // namespace
}  // namespace friends4::bench
