// A revision's files, in a private folder that goes with them.
#pragma once

#include "core/support/files.hpp"
#include "project.hpp"

namespace friends4 {

class Checkout {
 public:
  /// "." is the working tree, with the new files that git does not ignore.
  Checkout(const Project& project, const std::string& revision);

  /// It holds source/, and has room for the build.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] std::filesystem::path source() const { return folder_ / "source"; }
  [[nodiscard]] const std::string& label() const { return label_; }
  /// The label, and the subject of its commit.
  [[nodiscard]] std::string title() const { return label_ + subject_; }
  /// Those that the user has not checked out.
  [[nodiscard]] const std::vector<std::string>& missing_submodules() const { return missing_; }

 private:
  void write_commit(const std::filesystem::path& repository, const std::string& commit,
                    const std::filesystem::path& to);
  void copy_working_tree(const std::filesystem::path& repository, const std::filesystem::path& to,
                         bool skips_compiled);
  void take_benchmarks(const Project& project);
  void take_kept_files(const Project& project);

  support::ScratchFolder scratch_;
  std::filesystem::path folder_;
  std::string label_;
  std::string subject_;
  std::vector<std::string> missing_;
};

/// Whether `path`, with its links followed, is `folder` or lies in it.
bool leads_into(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace friends4
