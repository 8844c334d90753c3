#include "pairing.hpp"

#include "core/support/mapped.hpp"

namespace friends4::bench {

std::vector<Change> compare_in_pairs(const std::vector<std::string>& names,
                                     const PairingPlan& plan) {
  std::vector<Trial> trials = mapped(names, [&](const std::string& name) {
    return Trial(name, plan.rules_for(name), plan.timetable.layouts);
  });
  const auto take_short = [&](const RoundRequest& request) -> std::optional<Spent> {
    Trial& trial = trials[request.contest];
    const std::optional<Pair> pair = plan.take_pair(trial.name(), request.first_side % 2 == 0);
    if (!pair) return std::nullopt;
    if (trial.admit(*pair) && !request.is_warm_up) trial.add_short(request.layout, *pair);
    return Spent{pair->seconds, pair->set_up_seconds};
  };
  const auto take_whole = [&](const std::vector<std::size_t>& chosen) {
    std::vector<Spent> spent;
    for (const Pair& pair :
         plan.take_whole_runs(mapped(chosen, [&](std::size_t each) { return names[each]; }))) {
      trials[chosen[spent.size()]].add_whole(pair);
      spent.push_back({.seconds = pair.seconds, .shared_core = pair.shared_core});
    }
    return spent;
  };
  run_schedule(addresses_of<Contest>(trials), plan.timetable, {take_short, take_whole});

  std::erase_if(trials, std::not_fn(&Trial::exists));
  return mapped(trials, &Trial::conclude);
}

}  // namespace friends4::bench
