#pragma once

#include <regex.h>

#include <stdexcept>
#include <string>

namespace friends4 {

/// An extended regular expression. As in Google Benchmark, a leading '-' negates it.
class Pattern {
 public:
  explicit Pattern(const std::string& text) : negative_(text.starts_with('-')) {
    if (regcomp(&compiled_, text.c_str() + (negative_ ? 1 : 0), REG_EXTENDED) != 0)
      throw std::invalid_argument("'" + text + "' is not an extended regular expression");
  }
  Pattern(const Pattern&) = delete;
  Pattern& operator=(const Pattern&) = delete;
  ~Pattern() { regfree(&compiled_); }

  /// Whether any of the names matches. For a negated pattern, whether none does.
  [[nodiscard]] bool selects(std::initializer_list<std::string> names) const {
    bool found = false;
    for (const std::string& name : names)
      found |= regexec(&compiled_, name.c_str(), 0, nullptr, 0) == 0;
    return found != negative_;
  }

  /// Returns what the first group matches, or the whole match without a group, or "" for no match.
  [[nodiscard]] std::string_view first_capture(const std::string& text) const {
    regmatch_t matches[2];
    if (regexec(&compiled_, text.c_str(), 2, matches, 0) != 0) return {};
    const regmatch_t& part = matches[matches[1].rm_so < 0 ? 0 : 1];
    return std::string_view(text).substr(part.rm_so, part.rm_eo - part.rm_so);
  }

 private:
  bool negative_;
  regex_t compiled_{};
};

/// Escapes text for use in a Pattern. A tab becomes '.', since it cannot be sent to a worker.
inline std::string literal_pattern(std::string_view text) {
  std::string pattern;
  for (const char c : text) {
    if (c == '^' || c == '\\') {
      pattern += {'\\', c};
    } else if (std::string_view(".[{}()*+?$|").find(c) != std::string_view::npos) {
      pattern += {'[', c, ']'};
    } else {
      pattern += c == '\t' ? '.' : c;
    }
  }
  return pattern;
}

}  // namespace friends4
