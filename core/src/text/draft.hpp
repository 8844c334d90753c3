#pragma once

#include <friends4/board.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace friends4::text {

/// The m and n that the text gives for a board.
struct StatedSize {
  Size size;
  long line = 0;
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
  /// `unit` is what errors call the place of a row: "line" or "row". Lines may be in lower case.
  explicit Draft(std::string_view unit = "line") : unit_(unit) {}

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

  [[nodiscard]] std::string name(const Row& row) const;
  [[nodiscard]] std::string name(const Row& row, std::size_t cell) const;
  void fill_spare_cells();
  [[nodiscard]] Size rectangle() const;
  void require_one_case() const;

  std::string_view unit_;
  std::vector<Row> rows_;
};

}  // namespace friends4::text
