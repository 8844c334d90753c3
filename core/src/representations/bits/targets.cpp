#include "targets.hpp"

#include <strings.h>

#include <cstdlib>

namespace friends4 {
namespace {

/// Lists all targets, best first, including the AVX-512 ones that a test build leaves out.
std::vector<std::int64_t> known_targets() {
  constexpr auto left_out = (FRIENDS4_BEST_TARGET - 1) & (HWY_AVX3_DL | HWY_AVX3);
  std::vector<std::int64_t> targets;
  for (std::int64_t remaining = HWY_TARGETS | left_out; remaining != 0; remaining &= remaining - 1)
    targets.push_back(remaining & -remaining);  // The lowest set bit.
  return targets;
}

/// Finds a target by a name such as "AVX2" or "simd@AVX2".
std::int64_t find_target(const std::string& name) {
  const std::string wanted = name.substr(name.find('@') + 1);  // Without '@', npos + 1 is 0.
  std::string names;
  for (const std::int64_t target : known_targets()) {
    if (strcasecmp(hwy::TargetName(target), wanted.c_str()) == 0) return target;
    names += (names.empty() ? "" : ", ") + std::string(hwy::TargetName(target));
  }
  throw std::invalid_argument("no build is called '" + name + "'; set " + cpu_variable +
                              " or --cpu to one of " + names);
}

}  // namespace

std::vector<std::string> all_instruction_sets() {
  std::vector<std::string> names;
  for (const std::int64_t target : known_targets()) names.emplace_back(hwy::TargetName(target));
  return names;
}

std::vector<std::int64_t> targets_up_to(const char* name) {
  std::vector<std::int64_t> usable = hwy::SupportedAndGeneratedTargets();
  if (name == nullptr || *name == '\0') return usable;
  // Highway gives the better targets the lower numbers.
  std::erase_if(usable, [cap = find_target(name)](std::int64_t each) { return each < cap; });
  return usable;
}

const std::vector<std::int64_t>& usable_targets() {
  static const std::vector<std::int64_t> targets = targets_up_to(std::getenv(cpu_variable));
  return targets;
}

}  // namespace friends4
