// column-lists: each column is a list of blocks, and each round copies the survivors to a new one.
#include "columns.hpp"
#include "kernels.hpp"

namespace friends4 {
namespace {

struct ColumnLists : Columns {
  using Columns::Columns;

  int vanish() {
    std::size_t count = 0;
    for (List& list : lists()) {
      List survivors(list.size());
      survivors.erase(std::remove_copy_if(list.begin(), list.end(), survivors.begin(), is_marked),
                      survivors.end());
      count += list.size() - survivors.size();
      list = std::move(survivors);
    }
    return static_cast<int>(count);
  }
};

}  // namespace

Outcome play_column_lists(const Board& board, int max_rounds, Board* after) {
  return play_rounds<ColumnLists>(board, max_rounds, after);
}

}  // namespace friends4
