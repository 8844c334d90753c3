// HTML and XML, into which text can get only by being escaped.
#pragma once

#include <fmt/format.h>

#include "core/support/quoting.hpp"

namespace friends4::support {

struct Markup {
  std::string source = {};

  Markup& operator+=(const Markup& more) {
    source += more.source;
    return *this;
  }
};

inline std::string as_markup(const Markup& markup) { return markup.source; }
inline std::string as_markup(std::string_view text) { return markup_text(text); }
template <class Number>
requires std::is_arithmetic_v<Number> Number as_markup(Number number) { return number; }

/// As fmt::format, except that each argument which is text is escaped.
Markup markup(const char* pattern, const auto&... arguments) {
  return {fmt::format(fmt::runtime(pattern), as_markup(arguments)...)};
}

}  // namespace friends4::support
