// Compares two sides, each of which is a revision, an executable or a saved result.
#pragma once

#include "bench/run/side.hpp"
#include "change.hpp"
#include "settings.hpp"

namespace friends4::bench {

struct Comparison {
  std::string old_label;
  std::string new_label;
  double threshold = 0;
  bool paired = false;  ///< Whether the sides ran together, which a saved result cannot.
  std::size_t layouts = 1;
  std::vector<Change> changes = {};  ///< The worst is first.
  std::vector<std::string> warnings = {};
  std::string old_title = old_label;  ///< A title adds the subject of the commit to the label.
  std::string new_title = new_label;
  Context context = {};  ///< The machine and build, as the sides themselves report them.

  /// Fills `context` from the two sides' own, and adds a warning for each fact that differs.
  void record_contexts(const Context& before, const Context& after);
};

/// Measures and judges the named benchmarks. If interrupted, it returns what is known by then.
Comparison compare(const Side& old_side, const Side& new_side,
                   const std::vector<std::string>& names, const Settings& settings);

/// The part of `compare` for a side that is a saved result, in unpaired.cpp. Its runs cannot be
/// paired, so both sides are judged by their repetitions of full runs.
void compare_unpaired(Comparison& comparison, std::vector<Case>& cases, const Sides& sides,
                      const Settings& settings);

}  // namespace friends4::bench
