// What is counted beside the time: the heap, and the CPU's events.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace friends4::bench {

struct HeapUse {
  std::int64_t allocations = 0;
  std::int64_t bytes = 0;  ///< As they were asked for.
  std::int64_t live = 0;   ///< As the allocator holds them.
  std::int64_t peak = 0;   ///< The highest `live`.
};

/// Adds this thread's calls of operator new and delete to `use`. Null ends that.
void count_heap_in(HeapUse* use);

/// This thread's cycles, instructions and branch misses, or those of them that the machine counts.
class CpuEvents {
 public:
  CpuEvents();
  CpuEvents(const CpuEvents&) = delete;
  CpuEvents& operator=(const CpuEvents&) = delete;
  ~CpuEvents();

  /// By name.
  [[nodiscard]] std::map<std::string, double> so_far() const;

 private:
  std::map<std::string, int> descriptors_;
};

}  // namespace friends4::bench
