// Runs checks in child processes, so that a crash or a hang is a failure like any other.
#pragma once

#include <sys/mman.h>

#include "laws.hpp"

namespace friends4::props {

inline constexpr std::size_t child_memory_limit = std::size_t{2} << 30;

/// Allocates zeroed values that forked children share with this process, even if they crash.
template <class Value>
std::shared_ptr<Value[]> share_with_children(std::size_t count) {
  const std::size_t bytes = count * sizeof(Value);
  void* const memory =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return {static_cast<Value*>(memory), [bytes](Value* values) { munmap(values, bytes); }};
}

/// Checks the laws, the interface and a batch on the board, in a child process. `passes_per_law` is
/// as for `check_laws`, but must be allocated by `share_with_children`.
std::optional<Violation> check_in_isolation(std::span<const Representation> solvers,
                                            std::span<long> passes_per_law, const Board& board);

}  // namespace friends4::props
