// Shares the time among the cases, by what each still needs.
#pragma once

#include "sampler.hpp"

namespace friends4::bench {

/// Adds observations to the cases until each is settled, or the budget is spent. The runner's
/// deadline and an interrupt end it too. `progress` is told the part of the usual time that is
/// gone.
void observe_until_settled(const std::vector<Case*>& cases, Runner& runner,
                           const Settings& settings, Budget budget,
                           const std::function<void(double)>& progress);

}  // namespace friends4::bench
