#include "heap.hpp"

#include <dlfcn.h>
#include <malloc.h>

#include <cstdlib>
#include <new>

Friends4HeapCounts friends4_heap_counts;

namespace {

Friends4HeapCounts& counts = friends4_heap_counts;

bool is_watching() { return __atomic_load_n(&counts.watching, __ATOMIC_RELAXED); }

long atomic_add(long& counter, long amount) {
  return __atomic_add_fetch(&counter, amount, __ATOMIC_RELAXED);
}
long usable_size(void* block) { return static_cast<long>(malloc_usable_size(block)); }

void* record_allocation(void* block, size_t bytes) {
  if (block == nullptr || !is_watching()) return block;
  const long live = atomic_add(counts.live, usable_size(block));
  if (!__atomic_load_n(&counts.counting, __ATOMIC_RELAXED)) return block;
  atomic_add(counts.allocations, 1);
  atomic_add(counts.bytes, static_cast<long>(bytes));
  long peak = __atomic_load_n(&counts.peak, __ATOMIC_RELAXED);
  while (peak < live && !__atomic_compare_exchange_n(&counts.peak, &peak, live, false,
                                                     __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    continue;
  return block;
}

[[gnu::tls_model("initial-exec")]] thread_local volatile bool is_in_dlsym = false;

[[gnu::noinline, gnu::cold]] void* find_next_symbol(const char* name) {
  is_in_dlsym = true;
  void* const found = dlsym(RTLD_NEXT, name);
  is_in_dlsym = false;
  return found;
}

// Returns the function that `Replacement` hides: the C library's, or the program's own allocator's.
template <auto& Replacement>
auto original(const char* name) {
  static void* found = nullptr;
  if (found == nullptr) found = find_next_symbol(name);
  return reinterpret_cast<decltype(&Replacement)>(found);
}

[[gnu::always_inline]] inline void* allocate(size_t bytes) {
  if (!is_watching()) return original<malloc>("malloc")(bytes);
  return record_allocation(original<malloc>("malloc")(bytes), bytes);
}

[[gnu::always_inline]] inline void release(void* block) {
  if (is_watching()) atomic_add(counts.live, -usable_size(block));
  original<free>("free")(block);
}

}  // namespace

// A program that is also timed gets these operators, which skip a call. The standard library's
// would call our malloc, and that makes code that allocates a lot 8% slower.
#ifdef FRIENDS4_HEAP_IS_TIMED
void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return allocate(bytes == 0 ? 1 : bytes);
}
void* operator new(size_t bytes) {
  if (void* const block = allocate(bytes == 0 ? 1 : bytes)) return block;
  throw std::bad_alloc();
}
void operator delete(void* block) noexcept { release(block); }
void operator delete(void* block, size_t /*bytes*/) noexcept { release(block); }
#endif

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved.
#pragma GCC visibility push(default)
void* malloc(size_t bytes) noexcept { return allocate(bytes); }

void* calloc(size_t count, size_t each) noexcept {
  // Before glibc 2.34, dlsym calls calloc, which would recurse. On null it uses a static buffer.
  if (is_in_dlsym) return nullptr;
  return record_allocation(original<calloc>("calloc")(count, each), count * each);
}

void* realloc(void* block, size_t bytes) noexcept {
  if (is_watching()) atomic_add(counts.live, -usable_size(block));
  return record_allocation(original<realloc>("realloc")(block, bytes), bytes);
}

void* aligned_alloc(size_t alignment, size_t bytes) noexcept {
  return record_allocation(original<aligned_alloc>("aligned_alloc")(alignment, bytes), bytes);
}

void* memalign(size_t alignment, size_t bytes) noexcept {
  return record_allocation(original<memalign>("memalign")(alignment, bytes), bytes);
}

int posix_memalign(void** block, size_t alignment, size_t bytes) noexcept {
  const int error = original<posix_memalign>("posix_memalign")(block, alignment, bytes);
  if (error == 0) record_allocation(*block, bytes);
  return error;
}

void free(void* block) noexcept {
  // dlsym frees the message of an earlier failure. It leaks, since looking up `free` would recurse.
  if (!is_in_dlsym) release(block);
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
