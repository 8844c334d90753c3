// The lines and branches that the corpus reaches, from llvm-cov's export. llvm-cov's own tables
// cannot tell the builds apart, so they would count a build that the CPU cannot run as missed.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <set>

#include "fuzz/engine/fuzzer.hpp"

namespace friends4::fuzz {

/// Something to reach: a line, or one outcome of a condition on that line.
struct Spot {
  SourceLine place;
  bool is_branch = false;
  int column = 0;
  int length = 0;  ///< Tells `a` from `a && b`, which start in the same column.
  bool holds = false;

  auto operator<=>(const Spot&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// Says whether each spot was reached.
using Reach = std::map<Spot, bool>;

inline void add_reach(Reach& sum, const Reach& more) {
  for (const auto& [spot, is_reached] : more) sum[spot] |= is_reached;
}

/// Reads the counts of the files in `folder`, by build. Paths become relative to `root`.
std::map<std::string, Reach> read_reach(const nlohmann::ordered_json& exported,
                                        const fs::path& root, const std::string& folder,
                                        const Strings& builds);

/// Returns the new and changed lines in the output of `git diff -U0 --no-prefix`.
std::set<SourceLine> changed_lines(const std::string& diff);
/// Compares the revision with the working tree, including its untracked sources.
std::set<SourceLine> lines_changed_since(const std::string& revision, const fs::path& root);

}  // namespace friends4::fuzz
