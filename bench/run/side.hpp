// One side of a comparison: a git revision, a Google Benchmark executable or a saved result.
#pragma once

#include "bench/run/results/results.hpp"
#include "program.hpp"

namespace friends4::bench {

struct Side : Program {
  std::optional<Results> saved = {};  ///< Then there is no program, only its label.
  /// Of its benchmarks, in their order and all different. The second of one name is "NAME #2".
  std::vector<std::string> names = {};
  std::map<std::string, Listed> listed = {};  ///< By those names.

  [[nodiscard]] bool has(const std::string& name) const { return listed.contains(name); }
};

using Sides = std::vector<const Side*>;

/// How many layouts all of them have; at least 1.
std::size_t shared_layouts(const Sides& sides);

/// Any argument that is not a file is treated as a git revision.
bool names_revision(const std::string& argument);

/// These throw BuildFailed and NoBenchmarks. The argument may name a variant.
Side open_side(Project project, const std::string& argument);
Side open_revision(const Project& project, const std::string& revision);

/// `side`, with the names of `model` for the benchmarks that differ only in the library's settings.
Side named_as(const Side& model, Side side);

/// Those of any side that the project's filter selects, and of them its shard, which may be
/// empty. Throws if the filter selects none.
std::vector<std::string> select_benchmarks(const Sides& sides, const Project& project);

}  // namespace friends4::bench
