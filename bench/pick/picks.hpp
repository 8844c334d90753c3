// Ranks the contenders' timings by mean time, by p99 and by memory.
#pragma once

#include "bench/stats/ranking.hpp"
#include "timing.hpp"

namespace friends4::bench {

inline constexpr const char* baseline_name = "grid";

/// The values of --by.
inline const std::vector<std::string> criteria{"mean", "p99", "memory"};

/// A ranking for each of the `criteria`, and one by "single boards". Each has a case for each pool.
using Rankings = std::map<std::string, ranking::Ranking>;

/// Throws if there is a pool on which no contender was timed.
Rankings rank_by_each_criterion(const std::vector<Pool>& pools);

/// Warns of files with too few boards, and of contenders that were timed by the wall clock.
std::vector<std::string> warnings_of(const std::vector<Pool>& pools);
/// Returns sentences that say in which pools a criterion other than `chosen` has another winner.
std::vector<std::string> describe_other_picks(const Rankings& rankings, const std::string& chosen);
/// Returns a sentence for each pair whose order differs between the steady run and single boards.
std::vector<std::string> describe_reversals(const Rankings& rankings, std::size_t pool);

}  // namespace friends4::bench
