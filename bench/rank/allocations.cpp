#include <cstdlib>
#include <new>

#include "race.hpp"

namespace {

thread_local std::uint64_t calls = 0;

void* counted(void* memory) {
  if (memory == nullptr) throw std::bad_alloc();
  ++calls;
  return memory;
}

}  // namespace

std::uint64_t friends4::bench::allocation_count() { return calls; }

// The standard has the array and nothrow forms call these.
void* operator new(std::size_t size) { return counted(std::malloc(size + (size == 0 ? 1 : 0))); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  const auto step = static_cast<std::size_t>(alignment);
  return counted(std::aligned_alloc(step, (size / step + 1) * step));
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}
