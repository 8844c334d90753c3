#include "core/project/pattern.hpp"
#include "growth.hpp"

namespace friends4::bench {

StepShares time_by_step(const TimeProfile& profile, const std::vector<NamedStep>& steps) {
  StepShares shares;
  std::map<std::string, std::size_t> step_of;  // The index of each function's first matching step.
  for (const NamedStep& step : steps) {
    const Pattern pattern(step.pattern);
    for (const auto& [stack, time] : profile.stacks) {
      for (const std::string& function : stack) {
        if (pattern.selects({function})) step_of.emplace(function, shares.size());
      }
    }
    shares.emplace_back(step.name, 0);
  }
  for (const auto& [stack, time] : profile.stacks) {
    const auto innermost = std::find_if(stack.rbegin(), stack.rend(),
                                        [&](const auto& each) { return step_of.contains(each); });
    if (innermost != stack.rend()) shares[step_of[*innermost]].second += time;
  }
  return shares;
}

}  // namespace friends4::bench
