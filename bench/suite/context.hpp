#pragma once

#include "bench/report/machine.hpp"

namespace friends4::bench {

/// Describes the machine, and adds the library's instruction_set, compiler and build_type.
Context describe_build();

}  // namespace friends4::bench
