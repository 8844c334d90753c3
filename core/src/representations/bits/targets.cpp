#include "targets.hpp"

#include <strings.h>

#include <cstdlib>

namespace friends4 {
namespace {

/// A target's name, alone or as in "simd@AVX2".
std::int64_t target_called(const std::string& name) {
  const std::string wanted = name.substr(name.find('@') + 1);
  std::string names;
  for (std::int64_t left = HWY_TARGETS; left != 0; left &= left - 1) {
    const std::int64_t target = left & -left;
    if (strcasecmp(hwy::TargetName(target), wanted.c_str()) == 0) return target;
    names += (names.empty() ? "" : ", ") + std::string(hwy::TargetName(target));
  }
  throw std::invalid_argument("no build is called '" + name + "'; set " + cpu_variable +
                              " or --cpu to one of " + names);
}

}  // namespace

const std::vector<std::int64_t>& usable_targets() {
  static const std::vector<std::int64_t> targets = [] {
    std::vector<std::int64_t> usable = hwy::SupportedAndGeneratedTargets();
    const char* const name = std::getenv(cpu_variable);
    if (name == nullptr || *name == '\0') return usable;
    // Highway gives the better targets the lower numbers.
    std::erase_if(usable, [cap = target_called(name)](std::int64_t each) { return each < cap; });
    return usable;
  }();
  return targets;
}

}  // namespace friends4
