// `props --exhaustive`: the steps of a round are local, so each can meet every input.
#pragma once

#include "core/support/shard.hpp"
#include "props/search.hpp"

namespace friends4::props {

/// Checks falling on every pattern of holes in a column of 32.
Report check_every_fall(const std::vector<Representation>& builds, support::Shard shard);

/// Checks marking on every 2x2 window of colours at every position.
Report check_every_window(const std::vector<Representation>& builds, support::Shard shard);

}  // namespace friends4::props
