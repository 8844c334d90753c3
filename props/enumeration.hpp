// Checks every one of millions of numbered cases, on all cores.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "core/support/shard.hpp"

namespace friends4::props {

/// A number below `count` on which `passes` is false, or crashes. It runs in child processes.
std::optional<std::size_t> find_failing_number(std::string_view label, std::size_t count,
                                               const std::function<bool(std::size_t)>& passes,
                                               support::Shard shard = {});

}  // namespace friends4::props
