// Builds and measures the commits of a range, for bisect and history alike.
#pragma once

#include <list>
#include <set>

#include "comparison.hpp"
#include "core/project/git.hpp"

namespace friends4::bench {

/// Commits are named by their place in the range.
class CommitRange {
 public:
  /// A variant that either end names holds for all the commits.
  CommitRange(const Project& project, const std::string& oldest, const std::string& newest);

  [[nodiscard]] const Project& project() const { return project_; }
  [[nodiscard]] const std::vector<Commit>& commits() const { return commits_; }
  [[nodiscard]] std::size_t last() const { return commits_.size() - 1; }
  void drop_first() { commits_.erase(commits_.begin()); }
  /// If that commit is a merge, each branch that it brings in, from where that forked.
  [[nodiscard]] std::vector<CommitRange> branches_merged_by(std::size_t commit) const;

  /// Gives the benchmarks to measure. From now on they go by their names in the commit `end`.
  std::vector<std::string> select_benchmarks_up_to(std::size_t end, const Settings& settings);

  /// Throws BuildFailed and NoBenchmarks.
  [[nodiscard]] Side open(std::size_t commit) const;
  /// In place of those errors it tells the user, once, and gives nothing.
  std::optional<Side> try_to_open(std::size_t commit);

  /// Nothing if `to` cannot be opened.
  std::optional<Comparison> measure(std::size_t from, std::size_t to,
                                    const std::vector<std::string>& names,
                                    const Settings& settings);
  /// Without the builds.
  [[nodiscard]] double seconds_measured() const { return measured_.count(); }

 private:
  Project project_;
  std::vector<Commit> commits_;
  Side end_;
  /// The builds that were last used, by commit. Copies of a range share them.
  using Recent = std::list<std::pair<std::string, Side>>;
  std::shared_ptr<Recent> recent_ = std::make_shared<Recent>();
  std::set<std::string> unusable_;
  support::Seconds measured_{};
};

}  // namespace friends4::bench
