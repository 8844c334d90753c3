// A user's solution against the model.
#pragma once

#include "programs/solution/solution.hpp"
#include "search.hpp"

namespace friends4::props {

class SolutionCheck {
 public:
  explicit SolutionCheck(const std::string& file);

  Verdict judge(const Board& board);

  /// Runs a failure again with four times the time, and notes its details. False if the solution
  /// was only slow; from then on every case has that much time.
  bool confirm(Failure& failure);

  /// Whether answers go wrong when globals survive from one call to the next.
  bool keeps_state(std::uint64_t seed);

  /// The board, both answers, the right rounds, and the case for the judge's test box.
  [[nodiscard]] std::string describe(const Failure& failure) const;

 private:
  Verdict judge(const Board& board, programs::Solution::Mode mode, programs::Seconds limit);

  std::string file_;
  programs::Solution solution_;
  bool patient_ = false;
  std::string details_;
};

}  // namespace friends4::props
