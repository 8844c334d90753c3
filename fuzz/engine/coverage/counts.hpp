// The lines and branches that the corpus reaches, from llvm-cov's export. Its own tables cannot
// tell instruction sets apart, so they would count code that this CPU cannot run as missed.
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
  int length = 0;        ///< Tells `a` from `a && b`, which start in the same column.
  bool outcome = false;  ///< The value of the condition.

  auto operator<=>(const Spot&) const = default;  // NOLINT(modernize-use-nullptr)
};

using Reach = std::map<Spot, bool>;  ///< Whether each spot was reached.

inline void add_reach(Reach& sum, const Reach& more) {
  for (const auto& [spot, is_reached] : more) sum[spot] |= is_reached;
}

/// Reads what was reached in the files under `root`/`folder`, for each of the `builds`, such as
/// "AVX2". The key "" gets the code that is in none of them. Paths become relative to `root`.
std::map<std::string, Reach> read_reach(const nlohmann::ordered_json& exported,
                                        const fs::path& root, const std::string& folder,
                                        const Strings& builds);

/// Returns the new and changed lines in the output of `git diff -U0 --no-prefix`.
std::set<SourceLine> changed_lines(const std::string& diff);
/// Returns the lines that differ from the revision, including every line of an untracked source.
std::set<SourceLine> lines_changed_since(const std::string& revision, const fs::path& root);

}  // namespace friends4::fuzz
