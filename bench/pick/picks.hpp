// The timings of the races, ranked by each thing that a user may care about.
#pragma once

#include "bench/stats/ranking.hpp"
#include "timing.hpp"

namespace friends4::bench {

inline constexpr const char* baseline_name = "grid";

enum class Criterion { mean, p99, memory, single_boards };
/// Those that the user can pick by.
inline const std::map<Criterion, std::string> criterion_names{
    {Criterion::mean, "mean"}, {Criterion::p99, "p99"}, {Criterion::memory, "memory"}};

/// Each has a case for each group.
using Rankings = std::map<Criterion, ranking::Ranking>;

/// Throws if no contender could take some group.
Rankings rank_by_each(const std::vector<GroupTimings>& groups);

/// What may mislead in the figures.
std::vector<std::string> warnings_of(const std::vector<GroupTimings>& groups);
/// Where another criterion would give another pick.
std::vector<std::string> other_picks(const Rankings& rankings, Criterion chosen);
/// Where the single boards of a group put two contenders the other way round.
std::vector<std::string> reversals_in(const Rankings& rankings, std::size_t group);

}  // namespace friends4::bench
