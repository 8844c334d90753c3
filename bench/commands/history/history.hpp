// `bench history`: command.cpp measures, survey.cpp decides, and report.cpp and page.cpp print.
#pragma once

#include <set>

#include "bench/commands/compare/compare.hpp"
#include "core/project/git.hpp"
#include "survey.hpp"

namespace friends4::bench {

struct History {
  std::vector<Commit> commits;
  std::vector<Timeline> lines = {};
  std::set<std::size_t> unbuilt = {};  ///< The commits that do not build.
  double threshold = 0;
  Context context = {};
  std::string options = {};  ///< The flags that describe the project, for suggested commands.

  [[nodiscard]] std::vector<Change> changes_at_end() const;
  /// Returns the least change that a plot's scale must cover, so that noise is not magnified.
  [[nodiscard]] double visible_change() const { return std::max(threshold, 0.001); }
};

/// Plots each benchmark's change over the commits, starting with the benchmarks that moved.
support::Markup history_plots(const History& history);
support::Document document_of(const History& history);
void publish(const History& history, const support::Outputs& outputs);

/// Reports the steps and drifts in the range OLD..NEW, which is given in `options.old_side`.
int history_command(const InvestigationOptions& options);

}  // namespace friends4::bench
