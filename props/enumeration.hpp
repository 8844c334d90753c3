// Checks every one of millions of numbered cases, on all cores.
#pragma once

#include <sys/mman.h>

#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "core/support/shard.hpp"

namespace friends4::props {

/// Zeroed values that a forked child shares with its parent, and that outlive the child's crash.
template <class Value>
std::shared_ptr<Value[]> share_with_children(std::size_t count) {
  const std::size_t bytes = count * sizeof(Value);
  void* const memory =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return {static_cast<Value*>(memory), [bytes](Value* values) { munmap(values, bytes); }};
}

/// A number below `count` on which `passes` is false, or crashes. It runs in child processes.
std::optional<std::size_t> find_failing_number(std::string_view label, std::size_t count,
                                               const std::function<bool(std::size_t)>& passes,
                                               support::Shard shard = {});

}  // namespace friends4::props
