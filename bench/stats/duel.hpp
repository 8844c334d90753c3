// How one contender stands to another in one case, by the rule that `compare` has for two sides.
#pragma once

#include "evidence.hpp"
#include "rounds.hpp"

namespace friends4::bench::ranking {

struct Gap {
  Estimate logs;  ///< Of the rival's cost over the base's.
  std::string remark = {};
};

/// For counts without noise. Where one is 0, both are taken as 1 more.
Gap exact_gap(const Contender& base, const Contender& rival);

/// `compare` looks hardest at a slower NEW. Here either may be the slower, so each is NEW once.
class Duel {
 public:
  /// From the rounds that both ran in.
  Duel(const Case& of, const Contender& base, const Contender& rival, Rules rules);

  [[nodiscard]] Gap gap() const;

  [[nodiscard]] bool wants_rounds() const {
    return forward_.wants_pairs() || backward_.wants_pairs();
  }
  [[nodiscard]] bool wants_starts() const {
    return forward_.wants_starts() || backward_.wants_starts();
  }
  [[nodiscard]] std::size_t rounds_missing() const { return forward_.pairs_missing(); }
  [[nodiscard]] WholeRunNeed whole_run_need() const {
    return std::max(forward_.whole_run_need(), backward_.whole_run_need());
  }

 private:
  Evidence forward_;
  Evidence backward_;
  Gap by_ranges_;
};

/// The mean of its whole runs, or else the median of its samples.
double usual_cost(const Case& of, const Contender& contender);

}  // namespace friends4::bench::ranking
