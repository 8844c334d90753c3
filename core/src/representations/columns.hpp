// What column-lists and column-stacks share. They differ in `vanish` alone, so that the benchmark
// measures that difference and no other.
#pragma once

#include <friends4/board.hpp>

#include <algorithm>
#include <vector>

namespace friends4 {

class Columns {
 public:
  explicit Columns(const Board& board) : rows_(board.rows()), lists_(board.columns()) {
    for (int index = 0; index < board.columns(); ++index) {
      const auto cells = board.column(index);
      const auto top =
          cells.back() == empty_cell ? std::ranges::find(cells, empty_cell) : cells.end();
      lists_[index].resize(top - cells.begin());
      std::transform(cells.begin(), top, lists_[index].begin(),
                     [](Cell cell) { return Block{.colour = cell, .marked = 0}; });
    }
  }

  bool mark() {
    bool found = false;
    for (std::size_t index = 0; index + 1 < lists_.size(); ++index) {
      const std::span<Block> left = lists_[index];
      const std::span<Block> right = lists_[index + 1];
      const std::size_t height = std::min(left.size(), right.size());
#pragma GCC unroll 4
      for (std::size_t row = 0; row + 1 < height; ++row) {
        const Cell colour = left[row].colour;
        if (colour == right[row].colour && colour == left[row + 1].colour &&
            colour == right[row + 1].colour) {
          left[row].marked = left[row + 1].marked = right[row].marked = right[row + 1].marked = 1;
          found = true;
        }
      }
    }
    return found;
  }

  /// A list has no holes: what stood on a block that vanished has fallen already.
  void fall() {}

  [[nodiscard]] std::vector<Cell> cells() const {
    std::vector<Cell> cells;
    for (const List& list : lists_) {
      for (const Block block : list) cells.push_back(block.colour);
      cells.insert(cells.end(), rows_ - list.size(), empty_cell);
    }
    return cells;
  }

 protected:
  struct Block {
    Cell colour;
    std::uint8_t marked;
  };
  using List = std::vector<Block>;  // From the floor up.

  static bool is_marked(Block block) { return block.marked != 0; }
  std::span<List> lists() { return lists_; }

 private:
  std::size_t rows_;
  std::vector<List> lists_;
};

}  // namespace friends4
