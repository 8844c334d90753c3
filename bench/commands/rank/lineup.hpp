// Who runs against whom, as the names of the benchmarks tell.
#pragma once

#include "bench/run/side.hpp"

namespace friends4::bench {

/// A contender in one case: a benchmark on a side.
struct Entrant {
  std::string name;
  std::string benchmark;
  const Side* side = nullptr;
  std::string side_as_typed = {};
};

struct Lineup {
  std::vector<std::string> parts;  ///< Of the case's name.
  std::vector<Entrant> entrants = {};

  /// Each once.
  [[nodiscard]] std::vector<std::string> benchmarks() const;
};

struct Reading {
  std::string contender;
  std::vector<std::string> parts;
};

/// The contender is what `pattern` finds. Without one it is the first template's arguments, or else
/// the first part. The rest is the case. Nothing if the pattern does not match.
std::optional<Reading> read_name(const std::string& name, const std::string& pattern);

struct Lineups {
  std::vector<Lineup> cases;
  std::string how_read;  ///< A sentence or two.
};

/// Of the cases with at least two contenders, and of the sizes that only one of those takes.
/// Several sides go by their `labels`, and then the names are read only with a pattern. Throws if
/// there is no such case.
Lineups line_up(const Sides& sides, const std::vector<std::string>& labels,
                const std::vector<std::string>& benchmarks, const std::string& pattern);

}  // namespace friends4::bench
