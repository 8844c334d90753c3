// The timings of the races, ranked by each thing that a user may care about.
#pragma once

#include "bench/stats/ranking.hpp"
#include "timing.hpp"

namespace friends4::bench {

inline constexpr const char* baseline_name = "grid";

/// What the user can pick by.
inline const std::vector<std::string> criteria{"mean", "p99", "memory"};

/// A ranking for each of the `criteria`, and one by "single boards". Each has a case for each pool.
using Rankings = std::map<std::string, ranking::Ranking>;

/// Throws if no contender could take some pool.
Rankings rank_by_each(const std::vector<Pool>& pools);

/// Warns of whatever may mislead in the figures.
std::vector<std::string> warnings_of(const std::vector<Pool>& pools);
/// Says where another criterion would give another pick.
std::vector<std::string> other_picks(const Rankings& rankings, const std::string& chosen);
/// Says which two contenders a pool's single boards rank the other way round.
std::vector<std::string> reversals_in(const Rankings& rankings, std::size_t pool);

}  // namespace friends4::bench
