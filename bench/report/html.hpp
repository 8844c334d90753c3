// What the pages share. Each is one file, with no script and nothing to fetch. Charts are HTML rows
// placed by percentages, so that their text reflows on a phone.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "bench/report/machine.hpp"
#include "bench/report/statistics.hpp"
#include "core/support/quoting.hpp"

namespace friends4::bench::html {

/// `title` is text and `body` is HTML. The context goes at the foot.
std::string page(std::string_view title, std::string_view body, const Context& context);

struct Axis {
  double low = 0;
  double high = 1;
  bool logarithmic = false;
  std::vector<std::pair<double, std::string>> ticks = {};

  /// From 0 to 100; a value beyond an end is put on it.
  [[nodiscard]] double percent(double value) const;
};

/// Whole powers of ten that hold the times.
Axis time_axis(double shortest, double longest);

/// With ticks at round percentages.
Axis change_axis(double low, double high);

/// `label` and `figure` are HTML. `backdrop` goes under the mark.
std::string chart_row(const Axis& axis, std::string_view kind, std::string_view label,
                      const Estimate* estimate, std::string_view figure,
                      std::string_view backdrop = "");
std::string axis_row(const Axis& axis);

/// A level line of an SVG plot, with its label on the left.
std::string grid_line(double left, double right, double y, std::string_view label);

}  // namespace friends4::bench::html
