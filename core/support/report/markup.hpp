// A string type for HTML and XML, which escapes any plain text that is formatted into it.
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

/// Like fmt::format, but escapes string arguments. Markup and numbers go in as they are.
Markup markup(const char* pattern, const auto&... arguments) {
  return {fmt::format(fmt::runtime(pattern), as_markup(arguments)...)};
}

}  // namespace friends4::support
