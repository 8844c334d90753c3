// The parts of charts. They are HTML rows placed by percentages, so their text reflows on a phone.
#pragma once

#include <cmath>
#include <vector>

#include "bench/stats/statistics.hpp"
#include "core/support/report/markup.hpp"

namespace friends4::bench {

using support::Markup;
using support::markup;

namespace charts {

struct Axis {
  double low = 0;
  double high = 1;
  bool logarithmic = false;
  std::vector<std::pair<double, std::string>> ticks = {};  ///< Each value with its label.

  /// Returns a value's position, from 0 to 100. A value beyond an end is put on that end.
  [[nodiscard]] double percent(double value) const;
};

/// These axes are logarithmic, and are widened to whole powers of ten.
Axis log_axis(double low, double high, std::string_view unit);
Axis time_axis(double shortest, double longest);

/// Returns a linear axis with ticks at round percentages.
Axis change_axis(double low, double high);

/// Draws the label, the estimate (if any) over `backdrop`, and the figure. `kind` is a CSS class.
Markup chart_row(const Axis& axis, std::string_view kind, const Markup& label,
                 const Estimate* estimate, const Markup& figure, const Markup& backdrop = {});
Markup axis_row(const Axis& axis);

/// The frame of an SVG plot. It places values, and draws the ticks of both axes.
struct Plot {
  static constexpr double left = 48;
  static constexpr double top = 16;
  static constexpr double bottom = 210;
  double right;
  Axis across;  ///< The x axis.
  Axis up;      ///< The y axis.

  [[nodiscard]] double x(double value) const {
    return std::lerp(left, right, across.percent(value) / 100);
  }
  [[nodiscard]] double y(double value) const {
    return std::lerp(bottom, top, up.percent(value) / 100);
  }
  [[nodiscard]] Markup draw(std::string_view title, std::string_view subtitle,
                            const Markup& body) const;
};

/// Puts <wbr> after each run of '/', '_' or ':', so that a long name wraps there.
Markup breakable(std::string_view name);

inline Markup caption(std::string_view text) { return markup(R"(<p class="note">{}</p>)", text); }

}  // namespace charts
}  // namespace friends4::bench
