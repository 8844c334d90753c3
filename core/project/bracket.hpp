// Bisection over the indices of commits. The caller builds and judges them.
#pragma once

#include <cstdlib>
#include <functional>
#include <optional>
#include <vector>

namespace friends4 {

enum class Judgement { good, bad, unknown };

struct Bracket {
  std::size_t good = 0;
  std::size_t bad = 0;
};

/// Halves the bracket until every commit left between its ends, if any, has been judged `unknown`.
inline Bracket bisect(Bracket bracket, const std::function<Judgement(std::size_t)>& judge) {
  std::vector<bool> unknown(bracket.bad);
  for (;;) {
    const auto off_centre = [&](std::size_t index) {  // Twice the distance, to avoid halves.
      return std::abs(static_cast<long>(2 * index - bracket.good - bracket.bad));
    };
    std::optional<std::size_t> middle;
    for (std::size_t index = bracket.good + 1; index < bracket.bad; ++index) {
      if (!unknown[index] && (!middle || off_centre(index) < off_centre(*middle))) middle = index;
    }
    if (!middle) return bracket;
    const Judgement judgement = judge(*middle);
    unknown[*middle] = judgement == Judgement::unknown;
    if (judgement == Judgement::good) bracket.good = *middle;
    if (judgement == Judgement::bad) bracket.bad = *middle;
  }
}

}  // namespace friends4
