#include "context.hpp"

#include <friends4/representation.hpp>

namespace friends4::bench {

Context describe_machine_and_build() {
  Context context = describe_machine();
  context["instruction_set"] = find_representation("simd").builds().front().instruction_set;
  context["compiler"] = FRIENDS4_COMPILER;
  context["build_type"] = FRIENDS4_BUILD_TYPE;
  return context;
}

}  // namespace friends4::bench
