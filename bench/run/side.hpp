// One side of a comparison: a git revision, a Google Benchmark executable or a saved result.
#pragma once

#include "bench/run/results/results.hpp"
#include "program.hpp"

namespace friends4::bench {

struct Side : Program {
  std::optional<Results> saved = {};  ///< A saved result has no program, only a label.
  /// Its benchmarks in their order. If two have the same name, the second is called "NAME #2".
  std::vector<std::string> names = {};
  std::map<std::string, Listed> listed = {};  ///< Its keys are those names.

  [[nodiscard]] bool has(const std::string& name) const { return listed.contains(name); }
};

using Sides = std::vector<const Side*>;

/// Returns how many layouts every side has, and at least 1.
std::size_t shared_layouts(const Sides& sides);

inline bool is_revision_argument(const std::string& argument) {
  return !fs::exists(argument) || fs::is_directory(argument);
}

/// Opens a revision or a file, which may end in ":VARIANT". Throws BuildFailed and NoBenchmarks.
Side open_side(Project project, const std::string& argument);
Side open_revision(const Project& project, const std::string& revision);

/// Gives the benchmarks of `side` the names that they have in `model`, where only the settings
/// differ, so that they can be compared. For example, "sort" may become "sort/min_time:2".
Side with_names_of(const Side& model, Side side);

/// Returns this shard of the benchmarks that the filter selects. Throws if the filter selects none.
std::vector<std::string> select_benchmarks(const Sides& sides, const Project& project);

}  // namespace friends4::bench
