#include "hard_boards.hpp"

#include <friends4/workload.hpp>

#include <algorithm>
#include <random>
#include <set>

#include <rapidcheck.h>

#include "model.hpp"

namespace friends4::props {
namespace {

using Column = std::vector<Cell>;  // From the floor up.

class Builder {
 public:
  Builder(Size size, std::uint64_t seed, Limits limits)
      : random_(seed), contest_(limits == Limits::contest), size_(size), columns_(size.columns) {}

  Board build() {
    const int kind = between(0, 9);
    if (kind < 3) {
      fill(letters(between(1, 4)));
    } else if (kind < 6) {
      fill_with_patches();
    } else if (kind < 8) {
      build_backwards();
    } else if (kind < 9) {
      fill(letters(between(5, colour_count)));
    } else {
      fill_deep();
    }
    // A solver that judges the colours from a sample must notice one more.
    if (one_in(6)) pick(pick(columns_)) = any_letter();
    return to_board(!contest_ && one_in(5));
  }

 private:
  // The standard's distributions differ between libraries, and a seed must mean the same
  // everywhere.
  int between(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }
  bool one_in(int times) { return between(1, times) == 1; }
  Cell any_letter() { return static_cast<Cell>(between(0, colour_count - 1)); }

  template <class Items>
  typename Items::value_type& pick(Items& items) {
    return items[random_() % items.size()];
  }

  // Chooses the first letters, or any, or letters that differ in one bit and so in one plane only.
  Column letters(int count) {
    enum { from_a, any, one_bit_apart };
    const int style = between(from_a, one_bit_apart);
    Column chosen{style == from_a ? Cell{0} : any_letter()};
    while (std::ssize(chosen) < count) {
      const int neighbour = (pick(chosen) ^ (1 << between(0, 4))) % colour_count;
      if (style == from_a) chosen.push_back(static_cast<Cell>(chosen.size()));
      if (style == any) chosen.push_back(any_letter());
      if (style == one_bit_apart) chosen.push_back(static_cast<Cell>(neighbour));
    }
    return chosen;
  }

  void fill(Column palette) {
    for (Column& column : columns_) {
      while (std::ssize(column) < size_.rows) column.push_back(pick(palette));
    }
  }

  // Each patch has so few letters that it cascades, and the patches together have them all.
  void fill_with_patches() {
    const int width = between(2, 6);
    const int height = between(3, 8);
    for (int left = 0; left < size_.columns; left += width) {
      for (int floor = 0; floor < size_.rows; floor += height) {
        Column palette = letters(2);
        palette.push_back(static_cast<Cell>((left * 5 + floor) % colour_count));
        for (int index = left; index < std::min(left + width, size_.columns); ++index) {
          for (int row = floor; row < std::min(floor + height, size_.rows); ++row)
            columns_[index].push_back(pick(palette));
        }
      }
    }
  }

  // Inserts squares into the columns, which then vanish in a cascade. With a step of 2 the pairs of
  // columns do not overlap, which tends to clear the board.
  void build_backwards() {
    const int step = between(1, 2);
    const int squares = static_cast<int>(size_.area()) / (one_in(2) ? 1 : between(4, 60));
    Column palette = letters(between(2, colour_count));
    for (int square = 0; square < squares && size_.columns >= 2; ++square) {
      const int index = between(0, (size_.columns - 2) / step) * step;
      Column& left = columns_[index];
      Column& right = columns_[index + 1];
      if (std::max(std::ssize(left), std::ssize(right)) + 2 > size_.rows) continue;
      const int row = between(0, static_cast<int>(std::min(left.size(), right.size())));
      const Cell colour = pick(palette);
      left.insert(left.begin() + row, 2, colour);
      right.insert(right.begin() + row, 2, colour);
    }
    fill(palette);
  }

  void fill_deep() {
    if (size_.area() > 1200) return fill_with_patches();
    const Board deep = Workload("deep").board(size_, random_());
    for (int index = 0; index < size_.columns; ++index)
      columns_[index].assign(deep.column(index).begin(), deep.column(index).end());
    if (one_in(2)) std::ranges::reverse(columns_);
  }

  Board to_board(bool partly_empty) {
    std::vector<Cell> cells;
    for (Column& column : columns_) {
      if (partly_empty && one_in(2)) column.resize(between(0, size_.rows));
      column.resize(size_.rows, empty_cell);
      cells.insert(cells.end(), column.begin(), column.end());
    }
    return Board::from_cells(size_, cells);
  }

  std::mt19937_64 random_;
  bool contest_;
  Size size_;
  std::vector<Column> columns_;
};

}  // namespace

rc::Gen<Board> boards_of(const rc::Gen<Size>& sizes, Limits limits) {
  const auto build = [=](Size size, std::uint64_t seed) {
    return Builder(size, seed, limits).build();
  };
  const auto boards = rc::gen::apply(build, sizes, rc::gen::arbitrary<std::uint64_t>());
  // Without a fixed size, RapidCheck keeps the numbers of the early cases small.
  return rc::gen::resize(rc::kNominalSize, boards);
}

rc::Gen<Board> hard_boards(Limits limits) {
  const auto from = [](int low, int high) { return rc::gen::inRange(low, high + 1); };
  const auto sizes = [](const rc::Gen<int>& rows, const rc::Gen<int>& columns) {
    return rc::gen::map(rc::gen::pair(rows, columns), [](auto sides) {
      return Size{sides.first, sides.second};
    });
  };
  const auto contest = rc::gen::oneOf(from(29, 30), from(2, 8), from(2, 30));
  if (limits == Limits::contest) return boards_of(sizes(contest, contest), limits);
  const auto one_lane = rc::gen::oneOf(from(1, 2), from(2, 8), from(4, 9), from(9, 28),
                                       from(29, 33), from(29, 33), from(31, 32));
  const auto more_words = rc::gen::oneOf(from(63, 65), from(34, 65), from(126, 131));
  // Most faults need one long side at most, and two cost far more time.
  return boards_of(rc::gen::weightedOneOf<Size>({{24, sizes(one_lane, one_lane)},
                                                 {7, sizes(more_words, from(2, 9))},
                                                 {7, sizes(from(1, 9), more_words)},
                                                 {1, sizes(more_words, more_words)}}),
                   limits);
}

Board hard_board(std::uint64_t seed, Limits limits) {
  return hard_boards(limits)(rc::Random(seed), rc::kNominalSize).value();
}

void count_classes(const Board& board, std::map<std::string, int>& census) {
  const model::Game game = model::play(board.to_rows());
  std::set<Cell> colours(board.cells().begin(), board.cells().end());
  const bool partly_empty = colours.erase(empty_cell) != 0;
  const auto has_side = [&](int low, int high) {
    return (board.rows() >= low && board.rows() <= high) ||
           (board.columns() >= low && board.columns() <= high);
  };
  const auto count = [&](const char* name, bool belongs) { census[name] += belongs ? 1 : 0; };
  count("all 26 letters, and cascades", colours.size() == colour_count && game.rounds >= 2);
  count("at most 4 colours", colours.size() <= 4);
  count("partly empty", partly_empty);
  count("20 rounds or more", game.rounds >= 20);
  count("fully cleared", game.removed > 0 && game.removed == board.block_count());
  count("a side of 1", has_side(1, 1));
  count("a side of 2", has_side(2, 2));
  count("a side of 29 to 33", has_side(29, 33));
  count("a side of 63 to 65", has_side(63, 65));
  count("a side over 65", has_side(66, max_side));
}

}  // namespace friends4::props
