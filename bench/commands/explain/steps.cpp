#include <algorithm>

#include "core/project/pattern.hpp"
#include "core/support/mapped.hpp"
#include "explain.hpp"

namespace friends4::bench {

std::vector<std::pair<std::string, double>> time_by_step(const TimeProfile& profile,
                                                         const std::vector<NamedStep>& steps) {
  std::map<std::vector<std::string>, double> stacks;
  for (const TimeBatch& batch : profile.batches) {
    for (const auto& [stack, time] : batch.after.stacks)
      stacks[stack] += time / batch.after.total / static_cast<double>(profile.batches.size());
  }
  std::map<std::string, std::size_t> step_of;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const Pattern pattern(steps[index].pattern);
    for (const auto& [stack, time] : stacks) {
      for (const std::string& function : stack) {
        if (pattern.selects({function})) step_of.emplace(function, index);
      }
    }
  }
  auto shares = mapped(steps, [](const NamedStep& step) { return std::pair(step.name, 0.0); });
  for (const auto& [stack, time] : stacks) {
    const auto named = std::find_if(stack.rbegin(), stack.rend(),
                                    [&](const auto& each) { return step_of.contains(each); });
    if (named != stack.rend()) shares[step_of[*named]].second += time;
  }
  return shares;
}

}  // namespace friends4::bench
