#include "turns.hpp"

#include <algorithm>
#include <bit>

namespace friends4::bench {

Turns::Turns(std::size_t count, double usual_seconds, double enough_seconds)
    : usual_seconds_(usual_seconds), enough_seconds_(enough_seconds) {
  while (order_.size() < count) order_.push_back({order_.size()});
}

void Turns::shuffle() { std::shuffle(order_.begin(), order_.end(), random_); }

void Turns::run_round(const std::function<double(std::size_t)>& take_turn) {
  for (Record& record : order_) {
    if (sits_out(record)) continue;
    const double seconds = take_turn(record.index);
    ++record.turns;
    record.seconds += seconds;
    record.shortest_turn = std::min(record.shortest_turn, seconds);
  }
  ++round_;
}

// By powers of two, so that whenever a slow one runs, all that are faster run too.
bool Turns::sits_out(const Record& record) const {
  if (record.turns < fewest_rounds && record.seconds < enough_seconds_) return false;
  const auto usual_turns = static_cast<std::size_t>(record.shortest_turn / usual_seconds_);
  return usual_turns > 2 && round_ % std::bit_ceil(usual_turns) != 0;
}

}  // namespace friends4::bench
