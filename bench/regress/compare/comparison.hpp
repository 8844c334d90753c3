// Compares two sides of any kinds.
#pragma once

#include "bench/regress/sample/side.hpp"
#include "verdict.hpp"

namespace friends4::bench {

struct Settings {
  double threshold_percent = 2;
  double seconds = 0;   ///< 0 is three for each benchmark, and at least ten.
  double timeout = 60;  ///< Seconds for one run.
  double risk = comparison_risk;
  double precision = INFINITY;
  std::function<void(double fraction)> progress = {};  ///< In place of the usual bar.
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
  [[nodiscard]] bool is_inconclusive() const;
};

Comparison compare(const Side& old_side, const Side& new_side,
                   const std::vector<std::string>& names, const Settings& settings);

/// What a row has to say of itself. Advice is given once, for all rows.
std::string row_remark(const Change& change);
/// "+2.5% to +3.6%", or nothing where there were too few runs.
std::string interval_text(const Change& change);

/// "a regression", "inconclusive" or "no regression found"
std::string heading_of(const Comparison& comparison);
/// What was compared, and how.
std::string method_sentence(const Comparison& comparison);
/// How many have each verdict, and the overall change.
std::string summary_sentence(const Comparison& comparison);

std::string comparison_text(const Comparison& comparison);
std::string comparison_markdown(const Comparison& comparison);
std::string comparison_page(const Comparison& comparison);
void write_comparison_json(const std::filesystem::path& path, const Comparison& comparison);

}  // namespace friends4::bench
