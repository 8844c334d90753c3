// What the figures share. Charts are HTML rows placed by percentages, so that their text reflows on
// a phone.
#pragma once

#include <vector>

#include "bench/stats/statistics.hpp"
#include "core/support/report/markup.hpp"

namespace friends4::bench {
using support::Markup;
using support::markup;
}  // namespace friends4::bench

namespace friends4::bench::charts {

struct Axis {
  double low = 0;
  double high = 1;
  bool logarithmic = false;
  std::vector<std::pair<double, std::string>> ticks = {};

  /// From 0 to 100; a value beyond an end is put on it.
  [[nodiscard]] double percent(double value) const;
};

/// Whole powers of ten that hold the values.
Axis log_axis(double low, double high, std::string_view unit);
Axis time_axis(double shortest, double longest);

/// With ticks at round percentages.
Axis change_axis(double low, double high);

/// `backdrop` goes under the mark.
Markup chart_row(const Axis& axis, std::string_view kind, const Markup& label,
                 const Estimate* estimate, const Markup& figure, const Markup& backdrop = {});
Markup axis_row(const Axis& axis);

/// A level line of an SVG plot, with its label on the left.
Markup grid_line(double left, double right, double y, std::string_view label);

/// A name that may wrap after a separator, and so need not in the middle of a word.
Markup breakable(std::string_view name);

/// How to read a figure.
inline Markup caption(std::string_view text) { return markup(R"(<p class="note">{}</p>)", text); }

}  // namespace friends4::bench::charts
