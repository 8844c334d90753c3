#pragma once

#include <cstdlib>
#include <string>

namespace friends4::bench {

/// Unsets the BENCHMARK_* variables, and returns whether any was set. Google Benchmark reads them
/// as flags, which would change what is measured and where it is written.
inline bool unset_library_variables() {
  bool any = false;
  for (const std::string flag :
       {"OUT", "OUT_FORMAT", "FORMAT", "LIST_TESTS", "FILTER", "DRY_RUN", "MIN_TIME",
        "MIN_WARMUP_TIME", "REPETITIONS", "ENABLE_RANDOM_INTERLEAVING", "REPORT_AGGREGATES_ONLY",
        "DISPLAY_AGGREGATES_ONLY", "PERF_COUNTERS", "TIME_UNIT"}) {
    const std::string name = "BENCHMARK_" + flag;
    any |= std::getenv(name.c_str()) != nullptr;
    unsetenv(name.c_str());
  }
  return any;
}

}  // namespace friends4::bench
