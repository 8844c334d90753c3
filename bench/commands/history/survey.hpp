// Chooses the commits to measure, and finds steps and drifts. It runs nothing and prints nothing.
#pragma once

#include <functional>
#include <map>

#include "bench/measure/change.hpp"
#include "core/support/mapped.hpp"

namespace friends4::bench {

/// A change from one commit to a later one. Commits are numbered from the start of the range.
struct CommitSpan {
  std::size_t from = 0;
  std::size_t to = 0;
  Estimate change = {};
};

/// How one benchmark changes over the commits, in one metric.
struct Timeline {
  std::string name;
  /// The change at each commit tried, against the first commit that has the benchmark. It is
  /// nullopt for a gap: a commit that did not build or gave no result.
  std::map<std::size_t, std::optional<Estimate>> points = {};
  std::vector<CommitSpan> steps = {};   ///< Changes at one commit, or across gaps only.
  std::vector<CommitSpan> drifts = {};  ///< Changes that are spread over several commits.
  Change overall = {};                  ///< The change up to the last commit that builds.
  Metric metric = {};

  /// Returns the change at each point, with 0 for a gap.
  [[nodiscard]] std::vector<double> changes() const {
    return mapped(points, [](const auto& each) { return each.second.value_or(Estimate{}).value; });
  }
};

struct SurveyPlan {
  std::size_t commits = 0;
  double threshold = Rules().threshold;
  /// Compares two commits, and returns nothing if the later one does not build. `calls_left` is a
  /// guess for the progress bar.
  std::function<std::vector<Change>(std::size_t from, std::size_t to,
                                    const std::vector<std::string>& names, std::size_t calls_left)>
      measure;
  std::size_t start = 0;  ///< The first commit that has these benchmarks.
};

/// Measures the last commit and every eighth of the range, and bisects wherever neighbouring points
/// differ. It reports a step or drift only if a direct comparison of its two ends confirms it.
std::vector<Timeline> survey(const std::vector<std::string>& names, const SurveyPlan& plan);

/// Returns the suspected drifts: each rise or fall of over `least_move` between the steps.
std::vector<CommitSpan> find_slopes(const Timeline& line, double least_move);

}  // namespace friends4::bench
