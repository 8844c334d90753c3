#include "core/tests/program_test.hpp"

namespace friends4::bench {
namespace {

using Calibrate = ProgramTest;

TEST_F(Calibrate, ClaimsNothingWhereItMeasuredNothing) {
  EXPECT_THAT(friends4({"bench", "calibrate", "--trials", "1", "--seconds", "0.001"}),
              Exits(0, AllOf(testing::ContainsRegex("\n10% +0 +0 +1 +0\n"), HasSubstr("too short"),
                             Not(HasSubstr("False alarms")))));
}

TEST_F(Calibrate, TakesTheUsersOwnBenchmarks) {
  EXPECT_THAT(
      friends4({"bench", "calibrate", support::program_folder() / "habits-1", "--filter",
                "^counters", "--trials", "1", "--slowdown", "5", "--seconds", "500"}),
      Exits(0, AllOf(testing::ContainsRegex("nothing +0 +1 "), HasSubstr("False alarms: 0 in 1"),
                     testing::ContainsRegex("5% +1 +0 +0 +0 +.5.0% to"))));
}

}  // namespace
}  // namespace friends4::bench
