// What a ranking is made from: for each case, rounds in which its contenders take turns.
#pragma once

#include <cmath>
#include <functional>
#include <map>
#include <random>
#include <string>
#include <vector>

namespace friends4::bench::ranking {

/// Its samples are taken within moments of each other, so they share their noise.
struct Round {
  enum class Length { brief, whole, whole_on_one_core };

  Length length = Length::brief;
  std::size_t layout = 0;
  std::size_t start =
      0;  ///< Of the programs. Rounds with the same one came from the same processes.
};

struct Contender {
  std::string name;
  std::map<std::size_t, double> costs = {};  ///< Of one iteration, by the rounds that it ran in.
  std::string why_unranked = {};
  double tie_breaker = 0;   ///< Of equal costs, the lowest of these wins.
  bool has_failed = false;  ///< By a crash or a wrong answer. Then no conclusion recommends it.

  [[nodiscard]] bool awaits_samples() const { return why_unranked.empty() && costs.empty(); }
  [[nodiscard]] bool is_ranked() const { return why_unranked.empty() && !costs.empty(); }
};

struct Case {
  std::vector<std::string> parts;  ///< Of its name, such as "find" and "1024".
  std::vector<Contender> contenders = {};
  std::vector<Round> rounds = {};
  std::size_t layouts = 1;
  double margin = 0.02;  ///< A smaller lead is a tie.
  bool counts_overall = true;
};

/// "find/1024"
std::string name_of(const std::vector<std::string>& parts);
/// Less one part. In the middle, an N holds its place.
std::string name_without(std::vector<std::string> parts, std::size_t place);

/// Who runs in each round, and in which order.
class Turns {
 public:
  /// Long enough for an interval in a table of thousands.
  static constexpr std::size_t fewest_rounds = 24;

  /// One whose turn takes several times `usual_seconds` sits out rounds to make up for it, once it
  /// has had the fewest rounds or `patience` seconds.
  Turns(std::size_t count, double usual_seconds, double patience = INFINITY);

  void shuffle();
  /// `take_turn` gives the seconds that it took.
  void run_round(const std::function<double(std::size_t index)>& take_turn);

 private:
  struct Runner {
    std::size_t index = 0;
    std::size_t turns = 0;
    double seconds = 0;
    double shortest_turn = INFINITY;
  };

  [[nodiscard]] bool sits_out(const Runner& runner) const;

  std::vector<Runner> order_;
  double usual_seconds_;
  double patience_;
  std::size_t round_ = 0;
  std::mt19937 random_{1};  // The order need only be unrelated to the noise.
};

}  // namespace friends4::bench::ranking
