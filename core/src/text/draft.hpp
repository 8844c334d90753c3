#pragma once

#include <friends4/board.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace friends4::text {

[[noreturn]] inline void refuse(long line, const std::string& cause) {
  throw InvalidBoard("line " + std::to_string(line) + " " + cause);
}

/// The m and n that the text gives for a board.
struct StatedSize {
  Size size;
  long line = 0;
};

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

struct WrittenRow {
  std::string cells;
  long column = 1;      ///< Where it starts on its line.
  bool spaced = false;  ///< Has separators, so a cell's number is not its column in the text.
  long spare = 0;       ///< Delimiters after the last cell: empty cells, or mere punctuation.
};

/// Rows as they were written, with their places, on their way to being a Board.
class Draft {
 public:
  /// Throws InvalidBoard at a strange character and at the limit on size.
  void add_row(WrittenRow written, long line);

  [[nodiscard]] long rows() const { return static_cast<long>(rows_.size()); }
  [[nodiscard]] bool empty() const { return rows_.empty(); }
  [[nodiscard]] std::string_view row(long index) const { return rows_[index].cells; }
  [[nodiscard]] long line(long index) const { return rows_[index].line; }

  /// Throws InvalidBoard.
  [[nodiscard]] Board to_board(const std::optional<StatedSize>& stated = {});

 private:
  struct Row : WrittenRow {
    long line = 0;
  };

  [[nodiscard]] std::string name(std::size_t index, std::optional<std::size_t> cell) const;
  void fill_spare_cells();
  void require_one_case() const;

  std::vector<Row> rows_;
};

}  // namespace friends4::text
