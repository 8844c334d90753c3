// The user's repository, which is only ever read.
#pragma once

#include "core/support/process/process.hpp"
#include "project.hpp"

namespace friends4 {

/// The top of the work tree that holds `folder`. Throws if git refuses to look.
std::optional<std::filesystem::path> repository_of(const std::filesystem::path& folder);

support::Command git(const std::filesystem::path& repository, std::vector<std::string> arguments);

/// The entries that git prints with -z.
std::vector<std::string> git_list(const std::filesystem::path& repository,
                                  std::vector<std::string> arguments);

/// In the repository of the current folder, if there is one.
bool is_known_revision(const std::string& name);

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

/// A repository of our own that borrows the user's objects, tags and remotes, since many builds ask
/// git for their version. What git must write or fetch lands here, and not in theirs.
class Clone {
 public:
  Clone(std::filesystem::path repository, std::filesystem::path folder);

  /// Without its submodules.
  void check_out(const std::string& commit) const;
  /// Makes the user's HEAD its own, and writes no files.
  void take_head() const;

 private:
  [[nodiscard]] support::Command command(std::vector<std::string> arguments) const;

  std::filesystem::path repository_;
  std::filesystem::path folder_;
  std::map<std::string, std::string> environment_;
};

}  // namespace friends4
