#pragma once

#include <friends4/representation.hpp>

#include <hwy/targets.h>

#include <span>
#include <vector>

namespace friends4 {

/// The entries of a Highway dispatch table that this CPU can run. Reading the table lets checks
/// reach every build without forcing the process-wide choice of target.
inline std::vector<Build> runnable_builds(std::span<const Kernel> dispatch_table) {
  std::vector<Build> builds;
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::ChosenTarget choice;
    choice.Update(target);
    const std::size_t index = dispatch_table.size() == 1 ? 0 : choice.GetIndex();
    builds.push_back({hwy::TargetName(target), dispatch_table[index]});
  }
  return builds;
}

}  // namespace friends4
