// Counts the calls of the allocator on all threads, in a program that links or preloads heap.cpp.
// It uses only the C library, since that program may have any C++ one.
#pragma once

extern "C" {

struct Friends4HeapCounts {
  bool watching;  ///< While false, calls are only forwarded, so that they can be timed.
  bool counting;  ///< While false, only `live` is updated.
  long allocations;
  long bytes;  ///< The sizes that were asked for.
  long live;   ///< The usable bytes allocated, less those freed, while watching.
  long peak;   ///< The highest `live` while counting.
};

[[gnu::visibility("default")]] extern Friends4HeapCounts friends4_heap_counts;
}
