#pragma once

#include <friends4/representation.hpp>

#include "bench/report/machine.hpp"

namespace friends4::bench {

/// Describes the machine, and adds the library's instruction_set, compiler and build_type.
inline Context describe_build() {
  Context context = describe_machine();
  context["instruction_set"] = find_representation("simd").builds().front().instruction_set;
  context["compiler"] = FRIENDS4_COMPILER;
  context["build_type"] = FRIENDS4_BUILD_TYPE;
  return context;
}

}  // namespace friends4::bench
