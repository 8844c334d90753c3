// A revision's files, in a private folder that is removed with the object.
#pragma once

#include "core/support/files.hpp"
#include "project.hpp"

namespace friends4 {

class Checkout {
 public:
  /// The revision "." is the working tree, with the new files that git does not ignore.
  Checkout(const Project& project, const std::string& revision);

  /// The private folder, which holds source/ and later the build.
  [[nodiscard]] const fs::path& folder() const { return folder_; }
  [[nodiscard]] fs::path source() const { return folder_ / "source"; }
  [[nodiscard]] const std::string& label() const { return label_; }
  [[nodiscard]] std::string title() const { return label_ + subject_; }
  /// Returns the submodules that the user has not checked out.
  [[nodiscard]] const std::vector<std::string>& missing_submodules() const { return missing_; }

 private:
  void check_out_commit(const fs::path& repository, const std::string& commit, const fs::path& to);
  void copy_working_tree(const fs::path& repository, const fs::path& to, bool skips_compiled);

  support::ScratchFolder scratch_;
  fs::path folder_ = fs::canonical(scratch_.path());
  std::string label_;    ///< Such as "HEAD~2 (0980c68ebc)" or "the working tree as clang".
  std::string subject_;  ///< A space and the commit's subject in quotes, if there is a commit.
  std::vector<std::string> missing_;
};

/// Whether `path`, with symlinks followed, is `folder` or lies in it. True for a loop of links.
bool resolves_inside(const fs::path& path, const fs::path& folder);

}  // namespace friends4
