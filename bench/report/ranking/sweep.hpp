// Cases that differ in a number, such as a size, and where the winner changes along it.
#pragma once

#include "bench/stats/ranking.hpp"

namespace friends4::bench::ranking {

struct Step {
  double number = 0;  ///< Of "8x4", the product.
  std::string label;  ///< "1024", "8x4" or "random-4"
  const RankedCase* ranked = nullptr;
};

/// Cases whose names differ only in one number.
struct SweepRow {
  std::string name;         ///< The rest of their names.
  std::vector<Step> steps;  ///< At least two, the lowest number first.
};

/// Lines along the same part of the names. With several, it has two axes.
using Sweep = std::vector<SweepRow>;

/// Each goes along the last part that will do.
std::vector<Sweep> find_sweeps(const std::vector<RankedCase>& cases);

/// "Flat up to 64, Tree from 512". Nothing if one contender is the pick, or tied with it, all
/// along.
std::string changes_of_winner(const SweepRow& line);

}  // namespace friends4::bench::ranking
