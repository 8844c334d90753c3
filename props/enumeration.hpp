// Checks every one of millions of numbered cases, in child processes.
#pragma once

#include <functional>
#include <optional>

#include "core/support/shard.hpp"

namespace friends4::props {

/// Searches on all cores for a number below `count` on which `passes` is false or crashes.
std::optional<std::size_t> find_failing_number(std::string_view label, std::size_t count,
                                               const std::function<bool(std::size_t)>& passes,
                                               support::Shard shard = {});

}  // namespace friends4::props
