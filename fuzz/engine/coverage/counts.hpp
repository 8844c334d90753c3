// From llvm-cov's export to the lines and branches that were reached. Its own tables cannot tell
// the builds apart, so they would count a build that the CPU cannot run as missed.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "fuzz/engine/libfuzzer_log.hpp"

namespace friends4::fuzz {

/// One way of a condition.
struct Branch {
  SourceLine place;
  int column = 0;
  int length = 0;  ///< Tells `a` from `a && b`.
  bool holds = false;

  auto operator<=>(const Branch&) const =
      default;  // NOLINT: clang-tidy 14 takes its 0 for a pointer.
};

/// Whether each was reached.
struct Reach {
  std::map<SourceLine, bool> lines;
  std::map<Branch, bool> branches;

  void add(const Reach& other);
};

/// Of the files in `folder`, by build. "" has the code that there is only once. Paths are from
/// `root`.
std::map<std::string, Reach> read_reach(const nlohmann::ordered_json& exported,
                                        const std::filesystem::path& root,
                                        const std::string& folder,
                                        const std::vector<std::string>& builds);

/// The new and changed lines in the output of `git diff -U0 --no-prefix`.
std::set<SourceLine> changed_lines(const std::string& diff);

/// Up to the working tree, with its new files.
std::set<SourceLine> lines_changed_since(const std::string& revision,
                                         const std::filesystem::path& root);

}  // namespace friends4::fuzz
