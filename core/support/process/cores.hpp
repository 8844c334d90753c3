#pragma once

#include <sched.h>

#include <vector>

namespace friends4::support {

inline std::vector<int> usable_cores() {
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed)) cores.push_back(core);
  }
  return cores.empty() ? std::vector{0} : cores;
}

inline void pin_to(const std::vector<int>& chosen) {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  for (const int core : chosen) CPU_SET(core, &cores);
  sched_setaffinity(0, sizeof cores, &cores);
}

}  // namespace friends4::support
