#include "meters.hpp"

#include <linux/perf_event.h>
#include <malloc.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace friends4::bench {
namespace {

thread_local HeapUse* heap_use = nullptr;

void* counted(void* memory, std::size_t bytes) {
  if (memory == nullptr) throw std::bad_alloc();
  if (HeapUse* const use = heap_use) {
    ++use->allocations;
    use->bytes += static_cast<std::int64_t>(bytes);
    use->live += static_cast<std::int64_t>(malloc_usable_size(memory));
    use->peak = std::max(use->peak, use->live);
  }
  return memory;
}

void release(void* memory) {
  if (heap_use != nullptr) heap_use->live -= static_cast<std::int64_t>(malloc_usable_size(memory));
  std::free(memory);
}

}  // namespace

void count_heap_in(HeapUse* use) { heap_use = use; }

CpuEvents::CpuEvents() {
  for (const auto& [name, kind] : {std::pair{"cycles", PERF_COUNT_HW_CPU_CYCLES},
                                   {"instructions", PERF_COUNT_HW_INSTRUCTIONS},
                                   {"branch_misses", PERF_COUNT_HW_BRANCH_MISSES}}) {
    perf_event_attr event{};
    event.size = sizeof event;
    event.type = PERF_TYPE_HARDWARE;
    event.config = kind;
    event.exclude_kernel = 1;
    event.pinned = 1;  // Or it would take turns with other events, and count only a part.
    const long descriptor = syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (descriptor >= 0) descriptors_[name] = static_cast<int>(descriptor);
  }
}

CpuEvents::~CpuEvents() {
  for (const auto& event : descriptors_) close(event.second);
}

std::map<std::string, double> CpuEvents::so_far() const {
  std::map<std::string, double> counts;
  for (const auto& [name, descriptor] : descriptors_) {
    std::uint64_t count = 0;
    if (read(descriptor, &count, sizeof count) > 0) counts[name] = static_cast<double>(count);
  }
  return counts;
}

}  // namespace friends4::bench

using friends4::bench::counted;
using friends4::bench::release;

// The standard has the array and nothrow forms call these.
void* operator new(std::size_t size) {
  return counted(std::malloc(size + (size == 0 ? 1 : 0)), size);
}
void* operator new(std::size_t size, std::align_val_t alignment) {
  const auto step = static_cast<std::size_t>(alignment);
  return counted(std::aligned_alloc(step, (size / step + 1) * step), size);
}
void operator delete(void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { release(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  release(memory);
}
