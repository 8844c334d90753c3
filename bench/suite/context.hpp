#pragma once

#include "bench/report/machine.hpp"

namespace friends4::bench {

/// The keys for the build are instruction_set, compiler and build_type.
Context describe_machine_and_build();

}  // namespace friends4::bench
