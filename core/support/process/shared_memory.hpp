#pragma once

#include <sys/mman.h>

#include <memory>

namespace friends4::support {

/// Zeroed values that a forked child shares with its parent, and that outlive the child's crash.
template <class Value>
std::shared_ptr<Value[]> share_with_children(std::size_t count) {
  const std::size_t bytes = count * sizeof(Value);
  void* const memory =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return {static_cast<Value*>(memory), [bytes](Value* values) { munmap(values, bytes); }};
}

}  // namespace friends4::support
