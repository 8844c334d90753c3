// The benchmarks of friends4-benchmarks: REPRESENTATION/WORKLOAD/MxN and call/NAME/WORKLOAD/MxN.
#pragma once

#include "suite_pools.hpp"

namespace friends4::bench {

/// Registers the benchmarks. Throws if a flag names a wrong workload or file.
void register_benchmarks(const BoardFlags& flags);
bool any_answer_was_wrong();

}  // namespace friends4::bench
