// column-lists: each column is a list of blocks, and each round copies the survivors to a new one.
#include "columns.hpp"
#include "kernels.hpp"

namespace friends4 {
namespace {

struct ColumnLists : Columns {
  using Columns::Columns;

  void fall() {
    for (List& list : lists()) {
      List survivors(list.size());
      survivors.erase(std::remove_copy_if(list.begin(), list.end(), survivors.begin(), is_hole),
                      survivors.end());
      list = std::move(survivors);
    }
  }
};

}  // namespace

Outcome play_column_lists(const Board& board, int max_rounds, Board* after) {
  return play_rounds<ColumnLists>(board, max_rounds, after);
}

}  // namespace friends4
