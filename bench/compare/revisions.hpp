// Builds revisions of this project in a cache. Of the user's repository it only ever reads.
#pragma once

#include "compare/side.hpp"

namespace friends4::bench {

class BuildFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// "." is the working tree, with the new files that git does not ignore. Throws BuildFailed.
Side build_revision(const std::string& revision);

struct Commit {
  std::string id;  ///< "." for the working tree.
  std::string subject;

  [[nodiscard]] std::string title() const;
};

/// From `good` to `bad`, both included, along first parents.
std::vector<Commit> commits_between(const std::string& good, const std::string& bad);

}  // namespace friends4::bench
