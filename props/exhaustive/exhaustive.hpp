// `props --exhaustive`. Falling and marking each look at few cells, so every input can be tried.
#pragma once

#include "core/support/shard.hpp"
#include "props/search.hpp"

namespace friends4::props {

/// Checks falling on every pattern of holes in a column of 32.
Report check_every_fall(const std::vector<Representation>& builds, support::Shard shard);

/// Checks marking on every 2x2 window of colours at every position.
Report check_every_window(const std::vector<Representation>& builds, support::Shard shard);

}  // namespace friends4::props
