#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace friends4 {

inline constexpr int max_side = 4096;
inline constexpr int colour_count = 26;

/// 0 to 25 for the blocks A to Z, or `empty_cell`.
using Cell = std::uint8_t;
inline constexpr Cell empty_cell = 0xFF;

struct Size {
  int rows = 0;
  int columns = 0;

  [[nodiscard]] constexpr std::size_t area() const {
    return static_cast<std::size_t>(rows) * columns;
  }
  bool operator==(const Size&) const = default;
};

/// `what()` names the place and the cause.
class InvalidBoard : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// A rectangle of 1 to `max_side` cells a side, in which no block stands above an empty cell.
/// A moved-from board has no cells, and reading them throws InvalidBoard until it is assigned to.
class Board {
 public:
  /// Bytes of padding after the last cell, so that a solver may load whole vectors.
  static constexpr std::size_t slack = 64;

  /// Top row first. A to Z are blocks; '.' and '#' are empty. Throws InvalidBoard.
  static Board from_rows(const std::vector<std::string>& rows);
  /// `cells` are in the order of `cells()`. Throws InvalidBoard.
  static Board from_cells(Size size, std::span<const Cell> cells);

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] int rows() const { return size_.rows; }
  [[nodiscard]] int columns() const { return size_.columns; }

  /// Column after column from the left, each from the floor up.
  [[nodiscard]] std::span<const Cell> cells() const {
    if (cells_.empty()) throw InvalidBoard("the board was moved from");
    return {cells_.data(), size_.area()};
  }
  /// From the floor up. Throws std::out_of_range, as `at` does.
  [[nodiscard]] std::span<const Cell> column(int index) const {
    if (index < 0 || index >= columns()) throw std::out_of_range("the board has no such column");
    return cells().subspan(static_cast<std::size_t>(index) * rows(), rows());
  }
  /// A letter or '.'. Row 0 is the top one.
  [[nodiscard]] char at(int row, int column_index) const;

  [[nodiscard]] int block_count() const;
  [[nodiscard]] std::vector<std::string> to_rows() const;

  bool operator==(const Board& other) const;

 private:
  friend struct BoardWriter;
  Board() = default;

  Size size_;
  std::vector<Cell> cells_;
};

/// "30x20" for 30 rows and 20 columns.
std::string to_text(Size size);

/// Throws InvalidBoard unless both sides are 1 to `max_side`.
void require_valid(Size size);

/// Gives a line for each row. BoardReader reads such texts back, if blank lines separate them.
std::string to_text(const Board& board);

/// Reads "30x20" as 30 rows and 20 columns. Throws InvalidBoard.
Size parse_size(std::string_view text);

}  // namespace friends4
