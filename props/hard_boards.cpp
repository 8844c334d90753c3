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

class BoardBuilder {
 public:
  BoardBuilder(Size size, std::uint64_t seed)
      : random_(seed), size_(size), columns_(size.columns) {}

  Board build(Limits limits) {
    const int roll = between(0, 9);  // Chooses how to fill the board.
    if (roll < 3) {
      fill_at_random(random_palette(between(1, 4)));
    } else if (roll < 6) {
      fill_with_patches();
    } else if (roll < 8) {
      fill_with_nested_squares();
    } else if (roll < 9) {
      fill_at_random(random_palette(between(5, colour_count)));
    } else {
      fill_with_deep_cascade();
    }
    // One stray letter catches a solver that guesses the colours from a sample of the cells.
    if (one_in(6)) pick(pick(columns_)) = any_letter();
    return to_board(/*partly_empty=*/limits != Limits::contest && one_in(5));
  }

 private:
  // Not a std:: distribution, since those differ between libraries and a seed must be portable.
  int between(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }
  bool one_in(int times) { return between(1, times) == 1; }
  Cell any_letter() { return static_cast<Cell>(between(0, colour_count - 1)); }

  template <class Items>
  typename Items::value_type& pick(Items& items) {
    return items[random_() % items.size()];
  }

  // Returns `count` letters: A, B, C..., or any, or ones that differ in only one bit plane.
  std::vector<Cell> random_palette(int count) {
    enum { from_a, any, one_bit_apart };
    const int style = between(from_a, one_bit_apart);
    std::vector<Cell> chosen{style == from_a ? Cell{0} : any_letter()};
    while (std::ssize(chosen) < count) {
      const int with_bit_flipped = (pick(chosen) ^ (1 << between(0, 4))) % colour_count;
      if (style == from_a) chosen.push_back(static_cast<Cell>(chosen.size()));
      if (style == any) chosen.push_back(any_letter());
      if (style == one_bit_apart) chosen.push_back(static_cast<Cell>(with_bit_flipped));
    }
    return chosen;
  }

  void fill_at_random(std::vector<Cell> palette) {
    for (Column& column : columns_) {
      while (std::ssize(column) < size_.rows) column.push_back(pick(palette));
    }
  }

  // Tiles the board with patches of three letters each, few enough to cascade. The third letter
  // depends on the patch's position, so that the board as a whole has many letters.
  void fill_with_patches() {
    const int width = between(2, 6);
    const int height = between(3, 8);
    for (int left = 0; left < size_.columns; left += width) {
      for (int floor = 0; floor < size_.rows; floor += height) {
        std::vector<Cell> palette = random_palette(2);
        palette.push_back(static_cast<Cell>((left * 5 + floor) % colour_count));
        for (int index = left; index < std::min(left + width, size_.columns); ++index) {
          for (int row = floor; row < std::min(floor + height, size_.rows); ++row)
            columns_[index].push_back(pick(palette));
        }
      }
    }
  }

  // Builds a cascade by playing backwards: each new square is pushed in among the earlier ones.
  // With a step of 2 the pairs of columns do not overlap, which tends to clear the board.
  void fill_with_nested_squares() {
    const int step = between(1, 2);
    const int squares = static_cast<int>(size_.area()) / (one_in(2) ? 1 : between(4, 60));
    std::vector<Cell> palette = random_palette(between(2, colour_count));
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
    fill_at_random(palette);
  }

  void fill_with_deep_cascade() {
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
  Size size_;
  std::vector<Column> columns_;
};

}  // namespace

rc::Gen<Board> hard_boards_of(const rc::Gen<Size>& sizes, Limits limits) {
  const auto build = [=](Size size, std::uint64_t seed) {
    return BoardBuilder(size, seed).build(limits);
  };
  const auto boards = rc::gen::apply(build, sizes, rc::gen::arbitrary<std::uint64_t>());
  // Fix RapidCheck's own "size" parameter, or it would give the early cases only small numbers.
  return rc::gen::resize(rc::kNominalSize, boards);
}

rc::Gen<Board> hard_boards(Limits limits) {
  const auto range = [](int low, int high) { return rc::gen::inRange(low, high + 1); };
  const auto sizes = [](const rc::Gen<int>& rows, const rc::Gen<int>& columns) {
    return rc::gen::map(rc::gen::pair(rows, columns), [](auto sides) {
      return Size{sides.first, sides.second};
    });
  };
  const auto contest_side = rc::gen::oneOf(range(29, 30), range(2, 8), range(2, 30));
  if (limits == Limits::contest) return hard_boards_of(sizes(contest_side, contest_side), limits);
  // The sides cluster at 32, 64 and 128, where a column outgrows a vector's lane or a word.
  const auto short_side = rc::gen::oneOf(range(1, 2), range(2, 8), range(4, 9), range(9, 28),
                                         range(29, 33), range(29, 33), range(31, 32));
  const auto long_side = rc::gen::oneOf(range(63, 65), range(34, 65), range(126, 131));
  // Two long sides get the least weight: they cost far more time, and few faults need them.
  return hard_boards_of(rc::gen::weightedOneOf<Size>({{24, sizes(short_side, short_side)},
                                                      {7, sizes(long_side, range(2, 9))},
                                                      {7, sizes(range(1, 9), long_side)},
                                                      {1, sizes(long_side, long_side)}}),
                        limits);
}

Board hard_board(std::uint64_t seed, Limits limits) {
  return hard_boards(limits)(rc::Random(seed), rc::kNominalSize).value();
}

void count_board_classes(const Board& board, std::map<std::string, int>& census) {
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
