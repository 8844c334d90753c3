#include "turns.hpp"

#include <algorithm>
#include <bit>

namespace friends4::bench {

Turns::Turns(std::size_t count, double usual_seconds, double patience)
    : usual_seconds_(usual_seconds), patience_(patience) {
  while (order_.size() < count) order_.push_back({order_.size()});
}

void Turns::shuffle() { std::shuffle(order_.begin(), order_.end(), random_); }

void Turns::run_round(const std::function<double(std::size_t)>& take_turn) {
  for (Runner& runner : order_) {
    if (sits_out(runner)) continue;
    const double seconds = take_turn(runner.index);
    if (seconds == 0) continue;
    ++runner.turns;
    runner.seconds += seconds;
    runner.shortest_turn = std::min(runner.shortest_turn, seconds);
  }
  ++round_;
}

// By powers of two, so that whenever a slow one runs, all that are faster run too.
bool Turns::sits_out(const Runner& runner) const {
  if (runner.turns < fewest_rounds && runner.seconds < patience_) return false;
  const auto usual_turns = static_cast<std::size_t>(runner.shortest_turn / usual_seconds_);
  return usual_turns > 2 && round_ % std::bit_ceil(usual_turns) != 0;
}

}  // namespace friends4::bench
