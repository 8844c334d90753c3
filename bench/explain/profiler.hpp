// Runs benchmarks under Callgrind on fixed work.
#pragma once

#include "compare/side.hpp"
#include "explain/growth.hpp"

namespace friends4::bench {

/// Throws, naming the package, if Valgrind or addr2line is missing.
void require_profiler();

/// Of those of the benchmarks that both sides have. `timeout` is the seconds that a native run may
/// take.
Explanation explain(const Side& old_side, const Side& new_side,
                    const std::vector<std::string>& names, double timeout);

}  // namespace friends4::bench
