// column-lists and column-stacks: each column is a list of blocks. They differ in how a list loses
// its marked blocks, so that the benchmark measures that difference and no other.
#include <algorithm>
#include <vector>

#include "kernels.hpp"

namespace friends4 {
namespace {

struct Block {
  Cell colour;
  std::uint8_t marked;
};
using List = std::vector<Block>;  // From the floor up.

constexpr auto is_marked = [](Block block) { return block.marked != 0; };

// Without __restrict the compiler tests for overlap, so the work depends on the heap's addresses.
void fill_blocks(Block* __restrict blocks, const Cell* __restrict cells, std::size_t count) {
  for (std::size_t row = 0; row < count; ++row) blocks[row] = {.colour = cells[row], .marked = 0};
}

void copy_survivors(List& list) {
  List survivors(list.size());
  survivors.erase(std::remove_copy_if(list.begin(), list.end(), survivors.begin(), is_marked),
                  survivors.end());
  list = std::move(survivors);
}

void compact_in_place(List& list) { std::erase_if(list, is_marked); }

template <void DropMarked(List&)>
class Columns {
 public:
  explicit Columns(const Board& board) : rows_(board.rows()), lists_(board.columns()) {
    for (int index = 0; index < board.columns(); ++index) {
      const auto cells = board.column(index);
      const auto top =  // A full column needs no search.
          cells.back() == empty_cell ? std::ranges::find(cells, empty_cell) : cells.end();
      lists_[index].resize(top - cells.begin());
      fill_blocks(lists_[index].data(), cells.data(), lists_[index].size());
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

  int vanish() {
    std::size_t count = 0;
    for (List& list : lists_) {
      const std::size_t height = list.size();
      DropMarked(list);
      count += height - list.size();
    }
    return static_cast<int>(count);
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

 private:
  std::size_t rows_;
  std::vector<List> lists_;
};

}  // namespace

Outcome play_column_lists(const Board& board, int max_rounds, Board* after) {
  return play_rounds<Columns<copy_survivors>>(board, max_rounds, after);
}

Outcome play_column_stacks(const Board& board, int max_rounds, Board* after) {
  return play_rounds<Columns<compact_in_place>>(board, max_rounds, after);
}

}  // namespace friends4
