// column-stacks: each column is a list of blocks, compacted in place.
#include "columns.hpp"
#include "kernels.hpp"

namespace friends4 {
namespace {

struct ColumnStacks : Columns {
  using Columns::Columns;

  int vanish() {
    std::size_t count = 0;
    for (List& list : lists())
      count += std::erase_if(list, [](Block block) { return is_marked(block); });
    return static_cast<int>(count);
  }
};

}  // namespace

Outcome play_column_stacks(const Board& board, int max_rounds, Board* after) {
  return play_rounds<ColumnStacks>(board, max_rounds, after);
}

}  // namespace friends4
