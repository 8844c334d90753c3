// grid-queue: one array of cells, a fresh mask each round, and a queue that drains each column.
#include <queue>
#include <vector>

#include "kernels.hpp"

namespace friends4 {
namespace {

class GridQueue {
 public:
  explicit GridQueue(const Board& board)
      : rows_(board.rows()), cells_(board.cells().begin(), board.cells().end()) {}

  bool mark() {
    const std::span<const Cell> cells = cells_;
    const std::size_t rows = rows_;
    std::vector<Cell> mask(cells.size());
    bool found = false;
    for (std::size_t column_start = 0; column_start + rows < cells.size(); column_start += rows) {
#pragma GCC unroll 4
      for (std::size_t at = column_start; at + 1 < column_start + rows; ++at) {
        if (cells[at] == cells[at + rows] && cells[at] != empty_cell &&
            cells[at] == cells[at + 1] && cells[at] == cells[at + rows + 1]) {
          mask[at] = mask[at + 1] = mask[at + rows] = mask[at + rows + 1] = 1;
          found = true;
        }
      }
    }
    mask_ = std::move(mask);
    return found;
  }

  int vanish() {
    int count = 0;
    const Cell* marked = mask_.data();
    for (Cell& cell : cells_) {
      count += *marked;
      cell = *marked++ != 0 ? empty_cell : cell;
    }
    return count;
  }

  void fall() {
    std::queue<Cell> survivors;
    for (std::size_t column_start = 0; column_start < cells_.size(); column_start += rows_) {
      const std::span<Cell> column(&cells_[column_start], rows_);
      for (Cell& cell : column) {
        if (cell != empty_cell) survivors.push(cell);
        cell = empty_cell;
      }
      for (auto cell = column.begin(); !survivors.empty(); survivors.pop()) {
        *cell++ = survivors.front();
      }
    }
  }

  [[nodiscard]] const std::vector<Cell>& cells() const { return cells_; }

 private:
  std::size_t rows_;
  std::vector<Cell> cells_;
  std::vector<Cell> mask_;
};

}  // namespace

Outcome play_grid_queue(const Board& board, int max_rounds, Board* after) {
  return play_rounds<GridQueue>(board, max_rounds, after);
}

}  // namespace friends4
