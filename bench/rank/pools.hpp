// Which boards `bench` races on.
#pragma once

#include <friends4/board.hpp>

#include <functional>

#include "options.hpp"
#include "ranking.hpp"

namespace friends4::bench {

struct Pool {
  Group group;
  /// Makes the boards when their turn comes, so that only one pool is in memory.
  std::function<std::vector<Board>()> boards;
};

/// The file whole, its parts, and each workload at each size.
std::vector<Pool> plan_pools(const RankOptions& options);

/// Of the boards and their places, whatever their order. The hashes of several pools add up.
std::uint64_t hash_of(std::span<const Board> boards, std::span<const std::size_t> places);

}  // namespace friends4::bench
