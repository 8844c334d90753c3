#pragma once

#include <cmath>
#include <functional>
#include <random>
#include <vector>

namespace friends4::bench {

/// Who runs in each round, and in which order.
class Turns {
 public:
  /// Long enough for an interval in a table of thousands.
  static constexpr std::size_t fewest_rounds = 24;

  /// One whose turn takes several times `usual_seconds` sits out rounds to make up for it, once it
  /// has had the fewest rounds or `enough_seconds`.
  Turns(std::size_t count, double usual_seconds, double enough_seconds = INFINITY);

  void shuffle();
  /// `take_turn` gives the seconds that it took.
  void run_round(const std::function<double(std::size_t index)>& take_turn);

 private:
  struct Record {
    std::size_t index = 0;
    std::size_t turns = 0;
    double seconds = 0;
    double shortest_turn = INFINITY;
  };

  [[nodiscard]] bool sits_out(const Record& record) const;

  std::vector<Record> order_;
  double usual_seconds_;
  double enough_seconds_;
  std::size_t round_ = 0;
  std::mt19937 random_{1};  // The order need only be unrelated to the noise.
};

}  // namespace friends4::bench
