// The user's repository, which is only ever read.
#pragma once

#include "core/support/process/process.hpp"
#include "project.hpp"

namespace friends4 {

/// Returns the top of the work tree that holds `folder`, if any. Throws on any other error of git.
std::optional<fs::path> repository_of(const fs::path& folder);

/// Returns a git command to be run in `repository`, with its messages in English.
support::Command git(const fs::path& repository, std::vector<std::string> arguments,
                     Environment environment = {});

/// Runs git, and splits its output at each `end`, by default the NUL of -z. Throws if git fails.
std::vector<std::string> git_list(const fs::path& repository, std::vector<std::string> arguments,
                                  char end = '\0');

/// Whether `name` is a commit in the current folder's repository. False outside a repository.
bool is_known_revision(const std::string& name);
/// Returns the full hash of a revision, or of HEAD for ".". Throws if git does not know it.
std::string commit_id(const Project& project, const std::string& revision);

/// Returns the tracked and new files that define benchmarks, outside a vendored Google Benchmark.
std::vector<fs::path> sources_with_benchmarks(const fs::path& repository);

struct Commit {
  std::string id;  ///< "." for the working tree.
  std::string subject;

  [[nodiscard]] std::string title() const;
};

/// Returns the commits from `good` to `bad`, both included, along first parents.
std::vector<Commit> commits_between(const Project& project, const std::string& good,
                                    const std::string& bad);

/// Returns each branch that a commit merges, from its fork point to its tip along first parents.
std::vector<std::vector<Commit>> merged_branches(const Project& project, const std::string& merge);

/// Makes a repository that borrows the user's objects, tags and remotes, since many builds ask git
/// for their version. It checks out `commit`, without submodules. For "." it checks out nothing.
void clone_into(const fs::path& folder, const fs::path& repository, const std::string& commit);

}  // namespace friends4
