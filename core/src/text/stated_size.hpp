#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include "draft.hpp"

namespace friends4::text {

/// Collects the numbers that stand near a board. Those with names come first; otherwise m and n are
/// the last two, since a count of boards or an earlier answer may stand before them.
class SizeClues {
 public:
  void add(int number, long line) {
    last_two_ = {last_two_.columns, number};
    count_ = std::min(count_ + 1, 2);
    if (!is_named()) line_ = line;
  }

  /// Other names, such as "answer", are no clue.
  void add(std::string_view name, int number, long line) {
    if (name == "m" || name == "rows" || name == "height") {
      rows_ = number;
    } else if (name == "n" || name == "columns" || name == "cols" || name == "width") {
      columns_ = number;
    } else {
      return;
    }
    line_ = line;
  }

  [[nodiscard]] std::optional<StatedSize> stated() const {
    if (is_named()) return StatedSize{{*rows_, *columns_}, line_};
    if (count_ == 2) return StatedSize{last_two_, line_};
    return std::nullopt;
  }

 private:
  [[nodiscard]] bool is_named() const { return rows_ && columns_; }

  std::optional<int> rows_;
  std::optional<int> columns_;
  Size last_two_;
  int count_ = 0;
  long line_ = 0;
};

}  // namespace friends4::text
