// One side of a comparison: a git revision, a Google Benchmark executable or a saved result.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compare/result_file.hpp"

namespace friends4::bench {

struct Side {
  std::string label;
  std::optional<Results> saved = {};
  std::filesystem::path program = {};  ///< Empty for a saved result.
  std::map<std::string, std::string> environment = {};
  // Only for a revision.
  std::vector<std::filesystem::path> layouts = {};  ///< The program, linked in shuffled orders.
  std::filesystem::path sources = {};
};

/// A file if there is one of that name, or else a revision, which it builds.
Side open_side(const std::string& argument);

/// `filter` is an extended regular expression; a '-' before it turns it round, as in Google
/// Benchmark. Without one, revisions are compared on 30x30 boards, and all else on everything.
std::vector<std::string> select_benchmarks(const Side& old_side, const Side& new_side,
                                           std::string filter);

}  // namespace friends4::bench
