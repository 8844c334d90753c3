// grid: one array of cells, compacted in place. Every speed-up is stated against this.
#include <algorithm>
#include <utility>
#include <vector>

#include "kernels.hpp"

namespace friends4 {
namespace {

class Grid {
 public:
  explicit Grid(const Board& board)
      : rows_(board.rows()),
        cells_(board.cells().begin(), board.cells().end()),
        marks_(cells_.size()) {}

  bool mark() {
    // Members are copied to locals, or the compiler would reload them after each store of a byte.
    const std::size_t rows = rows_;
    const Cell* const last_column = cells_.data() + cells_.size() - rows;
    Cell* marks = marks_.data();
    bool found = false;
    for (const Cell* left = cells_.data(); left != last_column; left += rows, marks += rows) {
      const Cell* const right = left + rows;
#pragma GCC unroll 4
      for (std::size_t row = 0; row + 1 < rows; ++row) {
        const Cell cell = left[row];
        if (cell == right[row] && cell != empty_cell && cell == left[row + 1] &&
            cell == right[row + 1]) {
          marks[row] = marks[row + 1] = marks[rows + row] = marks[rows + row + 1] = 1;
          found = true;
        }
      }
    }
    return found;
  }

  int vanish() {
    int count = 0;
    Cell* marked = marks_.data();
    for (Cell& cell : cells_) {
      count += *marked;
      cell |= static_cast<Cell>(-std::exchange(*marked++, 0));  // A mark gives -1, `empty_cell`.
    }
    return count;
  }

  void fall() {
    const std::size_t rows = rows_;
    Cell* const end = cells_.data() + cells_.size();
    for (Cell* column = cells_.data(); column != end; column += rows) {
      std::size_t height = 0;
      for (std::size_t row = 0; row < rows; ++row) {
        if (column[row] != empty_cell) column[height++] = column[row];
      }
      std::fill(column + height, column + rows, empty_cell);
    }
  }

  [[nodiscard]] const std::vector<Cell>& cells() const { return cells_; }

 private:
  std::size_t rows_;
  std::vector<Cell> cells_;
  std::vector<Cell> marks_;
};

}  // namespace

Outcome play_grid(const Board& board, int max_rounds, Board* after) {
  return play_rounds<Grid>(board, max_rounds, after);
}

}  // namespace friends4
