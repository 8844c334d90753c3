// Times the cases of a ranking on the schedule that `compare` has.
#pragma once

#include "bench/measure/schedule.hpp"
#include "roster.hpp"

namespace friends4::bench {

/// Each rival runs until its duel with the leader is settled, or the time is spent. `risk` is for
/// one duel.
void run_heats(std::vector<Roster>& rosters, Sampler& sampler, const Metric& metric, double risk,
               const Timetable& timetable);

}  // namespace friends4::bench
