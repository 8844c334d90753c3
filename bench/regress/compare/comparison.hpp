// Compares two sides of any kinds.
#pragma once

#include "bench/regress/sample/side.hpp"
#include "settings.hpp"

namespace friends4::bench {

struct Comparison {
  std::string old_label;
  std::string new_label;
  double threshold = 0;
  bool paired = false;
  std::size_t layouts = 1;
  bool answers_compared = false;     ///< By the checksum, of any benchmark.
  std::vector<Change> changes = {};  ///< The worst first.
  std::vector<std::string> warnings = {};
  Context context = {};  ///< The machine and build, as the sides themselves report them.

  [[nodiscard]] bool has_regression() const;
  [[nodiscard]] bool is_inconclusive() const;
  /// Keeps what is worth showing, and warns where the sides differ.
  void record_contexts(const Context& before, const Context& after);
};

/// An interrupt ends the measuring, and what is known by then is returned.
Comparison compare(const Side& old_side, const Side& new_side,
                   const std::vector<std::string>& names, const Settings& settings);

/// What a row has to say of itself. Advice is given once, for all rows.
std::string row_remark(const Change& change, const Comparison& comparison);
/// In the metric's own unit, or nothing if it was not measured.
std::string cost_text(double cost, const Metric& metric);
/// "+2.5% to +3.6%", or nothing where there were too few runs.
std::string interval_text(const Change& change);

/// "a regression", "inconclusive" or "no regression found"
std::string conclusion_of(const Comparison& comparison);
/// The conclusion, and how much the time left out.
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
