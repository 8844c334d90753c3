// The user's repository, which is only ever read.
#pragma once

#include "core/support/process/process.hpp"
#include "project.hpp"

namespace friends4::bench {

/// The top of the work tree that holds `folder`.
std::optional<std::filesystem::path> repository_of(const std::filesystem::path& folder);

support::Command git(const std::filesystem::path& repository, std::vector<std::string> arguments);

/// A hook has variables that lead git to the user's repository from any folder.
support::Command without_git_variables(support::Command command);

/// "." is HEAD. Throws if git knows no such revision.
std::string commit_id(const Project& project, const std::string& revision);

/// The tracked and new files that define benchmarks, but for those of a vendored Google Benchmark.
std::vector<std::filesystem::path> sources_with_benchmarks(const std::filesystem::path& repository);

struct Commit {
  std::string id;  ///< "." for the working tree.
  std::string subject;

  [[nodiscard]] std::string title() const;
};

/// From `good` to `bad`, both included, along first parents.
std::vector<Commit> commits_between(const Project& project, const std::string& good,
                                    const std::string& bad);

/// For each further parent of a merge: from where its line of first parents left the first parent's
/// history, up to itself. None for any other commit.
std::vector<std::vector<Commit>> merged_branches(const Project& project, const std::string& merge);

/// A repository of our own that borrows the user's objects and remotes. What git must write or
/// fetch lands here, and not in theirs.
class Mirror {
 public:
  Mirror(std::filesystem::path repository, const std::filesystem::path& cache);

  std::string tree_of(const std::string& commit);
  /// With the new files that git does not ignore, and each submodule at its HEAD.
  std::string working_tree(const std::string& head);
  /// `tree` with these paths as they are in `donor`.
  std::string with_paths_from(const std::string& tree, const std::string& donor,
                              const std::vector<std::string>& paths);
  /// The working `tree` less the new objects, archives and programs, which Make would take for
  /// fresh.
  std::string without_compiled(const std::string& tree);
  /// `tree` with the files under these paths of the working tree that git does not track.
  std::string with_untracked(const std::string& tree, const std::vector<std::string>& paths);

  /// The files in a folder that are not in its tree, such as those that a build has made.
  enum class Strays { stay, go };
  /// With its submodules, but for those that it returns, which the user has not checked out. Files
  /// that do not change keep their times, so builds are incremental. To git it is `commit`.
  std::vector<std::string> check_out(const std::string& tree, const std::string& commit,
                                     const std::filesystem::path& folder, Strays strays);
  /// Those in the folder that the last `check_out` did not write as they are now.
  std::vector<std::string> strays_in(const std::filesystem::path& folder);

 private:
  /// `tree` after `git VERB` on these paths, each of which ends in a NUL.
  std::string with_verb(const std::string& tree, std::vector<std::string> verb,
                        const std::string& paths);
  /// The tree that these git commands leave in an index of their own.
  std::string tree_after(std::vector<std::vector<std::string>> steps);
  void pose_as_repository(const std::string& commit, const std::filesystem::path& folder);
  [[nodiscard]] std::string users_file(const std::string& name) const;
  void init(const std::vector<std::string>& arguments) const;
  support::Command command(std::vector<std::string> arguments,
                           const std::filesystem::path& work_tree);

  std::filesystem::path repository_;
  std::filesystem::path folder_;
  std::string users_config_;
};

}  // namespace friends4::bench
