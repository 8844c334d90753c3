// Compares two sides of any kinds.
#pragma once

#include "compare/side.hpp"
#include "compare/verdict.hpp"

namespace friends4::bench {

struct Settings {
  double threshold_percent = 2;
  double seconds = 0;   ///< 0 is three for each benchmark, and at least ten.
  double timeout = 60;  ///< Seconds for one run.
};

struct Comparison {
  std::string old_label;
  std::string new_label;
  double threshold = 0;
  bool paired = false;
  std::size_t layouts = 1;
  std::vector<Change> changes = {};  ///< The worst first.
  std::vector<std::string> warnings = {};
  Context context = {};  ///< The machine and build, as the sides themselves report them.

  [[nodiscard]] bool has_regression() const;
};

Comparison compare(const Side& old_side, const Side& new_side,
                   const std::vector<std::string>& names, const Settings& settings);

}  // namespace friends4::bench
