// Counts the calls of the allocator on all threads, in a program that links or preloads heap.cpp.
// It uses only the C library, since that program may have any C++ one.
#pragma once

extern "C" {

struct Friends4HeapCounts {
  bool watching;  ///< Until then a call is only passed on, so that it can be timed.
  bool counting;
  long allocations;
  long bytes;  ///< As they were asked for.
  long live;   ///< As the allocator holds them, from any start. Kept up to date while watching.
  long peak;   ///< The highest `live` while counting.
};

[[gnu::visibility("default")]] extern Friends4HeapCounts friends4_heap_counts;
}
