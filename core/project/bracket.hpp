// Bisection over the indices of commits. The caller builds and judges them.
#pragma once

#include <functional>
#include <vector>

namespace friends4 {

enum class Judgement { good, bad, unknown };

struct Bracket {
  std::size_t good = 0;
  std::size_t bad = 0;
};

/// Halves the bracket until every commit left between its ends, if any, has been judged `unknown`.
inline Bracket bisect(Bracket bracket, const std::function<Judgement(std::size_t)>& judge) {
  std::vector<std::size_t> untried;
  for (std::size_t index = bracket.good + 1; index < bracket.bad; ++index) untried.push_back(index);
  while (!untried.empty()) {
    const std::size_t middle = untried[(untried.size() - 1) / 2];
    const Judgement judgement = judge(middle);
    if (judgement == Judgement::good) bracket.good = middle;
    if (judgement == Judgement::bad) bracket.bad = middle;
    std::erase_if(untried, [&](std::size_t index) {
      return index == middle || index < bracket.good || index > bracket.bad;
    });
  }
  return bracket;
}

}  // namespace friends4
