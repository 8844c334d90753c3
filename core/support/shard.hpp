#pragma once

#include <cstdio>
#include <stdexcept>
#include <string>

namespace friends4::support {

/// One machine's part of a list: every `count`th item, from `first` on.
struct Shard {
  std::size_t first = 0;
  std::size_t count = 1;

  [[nodiscard]] bool has(std::size_t index) const { return index % count == first; }
  /// Returns how many of the indices from 0 to `items` - 1 this shard has.
  [[nodiscard]] std::size_t share_of(std::size_t items) const {
    return (items + count - 1 - first) / count;
  }
};

/// Parses "I/N", where I counts from 1.
inline Shard parse_shard(const std::string& text) {
  int part = 0;
  int parts = 0;
  char rest = 0;  // If anything follows N, sscanf reads it and returns 3.
  if (std::sscanf(text.c_str(), "%9d/%9d%c", &part, &parts, &rest) != 2 || part < 1 || part > parts)
    throw std::invalid_argument("--shard takes I/N with I from 1 to N, such as 2/8, not " + text);
  return {static_cast<std::size_t>(part - 1), static_cast<std::size_t>(parts)};
}

}  // namespace friends4::support
