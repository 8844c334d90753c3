// What heap.cpp counts, and the worker reads.
#pragma once

namespace friends4_worker {

struct HeapCounts {
  bool counting;
  long allocations;
  long bytes;  ///< As they were asked for.
  long live;   ///< As the allocator holds them. Kept up to date while not counting too.
  long peak;   ///< The highest `live` while counting.
};

inline constexpr const char* heap_counts_symbol = "friends4_heap_counts";

}  // namespace friends4_worker
