// Builds and measures the commits of a range, for bisect and history alike.
#pragma once

#include <list>
#include <set>

#include "comparison.hpp"
#include "core/project/git.hpp"

namespace friends4::bench {

/// Its functions take a commit by its index in the range.
class CommitRange {
 public:
  /// If `oldest` or `newest` names a variant, all the commits are built in that variant.
  CommitRange(const Project& project, const std::string& oldest, const std::string& newest);

  [[nodiscard]] const Project& project() const { return project_; }
  [[nodiscard]] const std::vector<Commit>& commits() const { return commits_; }
  [[nodiscard]] std::size_t last() const { return commits_.size() - 1; }
  void drop_first() { commits_.erase(commits_.begin()); }
  /// If the commit is a merge, returns each branch that it brings in, starting at the fork.
  [[nodiscard]] std::vector<CommitRange> branches_merged_by(std::size_t commit) const;

  /// Returns the benchmarks to measure between the first commit and `end`. From now on, `open`
  /// gives every commit's benchmarks the names that they have in `end`.
  std::vector<std::string> select_benchmarks_up_to(std::size_t end, const Settings& settings);

  /// Builds a commit, unless it was built recently. Throws BuildFailed and NoBenchmarks.
  [[nodiscard]] Side open(std::size_t commit) const;
  /// Returns nullopt where `open` would throw, and tells the user why, once for each commit.
  std::optional<Side> try_to_open(std::size_t commit);

  /// Compares two commits. Returns nullopt if `to` cannot be opened.
  std::optional<Comparison> measure(std::size_t from, std::size_t to,
                                    const std::vector<std::string>& names,
                                    const Settings& settings);
  /// Returns the time spent in comparisons so far, which leaves out the builds.
  [[nodiscard]] double seconds_measured() const { return measured_.count(); }

 private:
  Project project_;
  std::vector<Commit> commits_;
  Side names_from_;  ///< The commit whose benchmark names `open` gives to all the others.
  /// A cache of builds by commit id, the most recently used first. Copies of a range share it.
  using Recent = std::list<std::pair<std::string, Side>>;
  std::shared_ptr<Recent> recent_ = std::make_shared<Recent>();
  std::set<std::string> unusable_;  ///< The ids of commits that do not build or have no benchmarks.
  support::Seconds measured_{};
};

}  // namespace friends4::bench
