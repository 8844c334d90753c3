// Cases that differ in a number, such as a size, and where the winner changes along it.
#pragma once

#include "bench/stats/ranking.hpp"

namespace friends4::bench::ranking {

struct Step {
  double number = 0;  ///< For a size such as "8x4", this is the product.
  std::string label;  ///< The part of the name that has it: "1024", "8x4" or "random-4".
  const RankedCase* ranked = nullptr;
};

/// Cases whose names differ only in one number.
struct SweepRow {
  std::string name;              ///< Their name without the part that has the number.
  std::string key;               ///< Identifies the row: `name`, and any text before the number.
  std::vector<Step> steps = {};  ///< There are at least two, and the lowest number is first.
};

/// Rows whose numbers are in the same part of the names. With several rows, a sweep has two axes.
using Sweep = std::vector<SweepRow>;

/// Groups the cases by how many parts their names have. Each group gives at most one sweep, along
/// the last part in which a number varies.
std::vector<Sweep> find_sweeps(const std::vector<RankedCase>& cases);

/// Returns "Flat up to 64, Tree from 512", or "" if one contender wins or ties at every step.
std::string changes_of_winner(const SweepRow& row);

}  // namespace friends4::bench::ranking
