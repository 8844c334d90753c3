// Chooses the commits to measure, and finds steps and drifts. It runs nothing and prints nothing.
#pragma once

#include <functional>
#include <map>

#include "bench/measure/change.hpp"
#include "core/support/mapped.hpp"

namespace friends4::bench {

/// A change from one commit to a later one. Commits are numbered from the start of the range.
struct Move {
  std::size_t from = 0;
  std::size_t to = 0;
  Estimate change = {};
};

struct Timeline {
  std::string name;
  /// The change at each commit tried, against the first that has the benchmark. A gap is nullopt.
  std::map<std::size_t, std::optional<Estimate>> points = {};
  std::vector<Move> steps = {};  ///< Only gaps lie between `from` and `to`.
  std::vector<Move> drifts = {};
  Change overall = {};  ///< The change up to the last commit that builds.
  Metric metric = {};

  /// Returns the change at each point, with 0 for a gap.
  [[nodiscard]] std::vector<double> changes() const {
    return mapped(points, [](const auto& each) { return each.second.value_or(Estimate{}).value; });
  }
};

struct SurveyPlan {
  std::size_t commits = 0;
  double threshold = Rules().threshold;
  /// Compares two commits, and returns nothing if the later one does not build. `left` is a guess
  /// at how many more calls will follow.
  std::function<std::vector<Change>(std::size_t from, std::size_t to,
                                    const std::vector<std::string>& names, std::size_t left)>
      measure;
  std::size_t start = 0;  ///< The first commit that has these benchmarks.
};

/// Measures the end and a grid, and halves each stretch over which a level moves. Each jump and
/// slope is measured again, end against end, and is reported only if that confirms it.
std::vector<Timeline> survey(const std::vector<std::string>& names, const SurveyPlan& plan);

/// Returns the stretches between steps over which the level moves by more than `least`.
std::vector<Move> slopes(const Timeline& line, double least);

}  // namespace friends4::bench
