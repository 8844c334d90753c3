#pragma once

#include <regex.h>

#include <memory>
#include <stdexcept>
#include <string>

namespace friends4::bench {

/// An extended regular expression. As in Google Benchmark, a '-' before it turns it round.
class Pattern {
 public:
  explicit Pattern(const std::string& text) : negative_(text.starts_with('-')) {
    auto compiled = std::make_unique<regex_t>();
    if (regcomp(compiled.get(), text.c_str() + (negative_ ? 1 : 0), REG_EXTENDED | REG_NOSUB) != 0)
      throw std::invalid_argument("'" + text + "' is not an extended regular expression");
    compiled_.reset(compiled.release(), [](regex_t* expression) {
      regfree(expression);
      delete expression;
    });
  }

  /// Whether it selects a thing that goes by any of these names.
  [[nodiscard]] bool selects(std::initializer_list<std::string> names) const {
    bool found = false;
    for (const std::string& name : names)
      found |= regexec(compiled_.get(), name.c_str(), 0, nullptr, 0) == 0;
    return found != negative_;
  }

 private:
  bool negative_;
  std::shared_ptr<regex_t> compiled_;
};

/// A regular expression that matches this text. It has no tab or newline, so that it can be sent to
/// a worker.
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

}  // namespace friends4::bench
