// The user's repository, which is only ever read.
#pragma once

#include "core/support/process/process.hpp"

namespace friends4::bench {

support::Command git(std::vector<std::string> arguments);

/// Throws if git knows no such revision.
std::string commit_id(const std::string& revision);

struct Commit {
  std::string id;  ///< "." for the working tree.
  std::string subject;

  [[nodiscard]] std::string title() const;
};

/// From `good` to `bad`, both included, along first parents.
std::vector<Commit> commits_between(const std::string& good, const std::string& bad);

}  // namespace friends4::bench
