// Shares the time among the cases, by what each still needs.
#pragma once

#include "sampler.hpp"

namespace friends4::bench {

/// Adds observations to the cases until each is settled, the budget is spent, or an interrupt
/// comes. It calls `progress` with the fraction of the usual time that has passed.
void observe_until_settled(const std::vector<Case*>& cases, Runner& runner,
                           const Settings& settings, Budget budget,
                           const std::function<void(double)>& progress);

}  // namespace friends4::bench
