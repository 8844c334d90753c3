// Runs two sides in short pairs until each benchmark is settled or the time is spent.
#pragma once

#include <functional>

#include "compare/verdict.hpp"

namespace friends4::bench {

/// One short run of a benchmark in a link layout. Nothing if the side lacks that benchmark.
using Sampler = std::function<std::optional<Series>(const std::string& name, std::size_t layout)>;

struct PairingPlan {
  Sampler old_side;
  Sampler new_side;
  std::size_t layouts = 1;
  double threshold = Rules().threshold;
  /// The part of the time that is spent. From 1 on, only a benchmark's first pair still runs.
  std::function<double()> spent;
};

std::vector<Change> compare_in_pairs(const std::vector<std::string>& names,
                                     const PairingPlan& plan);

}  // namespace friends4::bench
