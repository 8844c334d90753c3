#include "core/project/bracket.hpp"

#include <gmock/gmock.h>

namespace friends4::bench {
namespace {

// 'g' is good, 'b' is bad, and '?' does not build.
std::pair<std::size_t, std::size_t> bisect_history(std::string_view history) {
  const Bracket found = bisect({0, history.size() - 1}, [&](std::size_t index) {
    return history[index] == 'g'   ? Judgement::good
           : history[index] == 'b' ? Judgement::bad
                                   : Judgement::unknown;
  });
  return {found.good, found.bad};
}

TEST(Bisection, StepsOverCommitsThatItCannotJudge) {
  EXPECT_THAT(bisect_history("gb"), testing::Pair(0, 1));
  EXPECT_THAT(bisect_history("gbb???bbb"), testing::Pair(0, 1));
  EXPECT_THAT(bisect_history("ggg??gggb"), testing::Pair(7, 8));
}

TEST(Bisection, EndsWithARangeWhereTheChangeIsAmongThem) {
  EXPECT_THAT(bisect_history("gg??bbbb"), testing::Pair(1, 4));
}

}  // namespace
}  // namespace friends4::bench
