// Changes a board in the ways that matter to a solver. It needs only the standard library, since it
// is also compiled with a user's solution.
#pragma once

#include <algorithm>
#include <random>
#include <string>
#include <vector>

namespace friends4::fuzz {

struct Bounds {
  int least_rows = 1;
  int least_columns = 1;
  int most_rows = 1;
  int most_columns = 1;
  bool allows_empty_cells = false;
  /// Larger boards are kept rare: one stays so with the chance usual_area / area, or is shrunk.
  int usual_area = 900;
  int most_area = 900;
};

class Mutator {
 public:
  using Rows = std::vector<std::string>;  ///< From the top down, with '.' for an empty cell.

  Mutator(const Rows& rows, unsigned seed, const Bounds& bounds)
      : random_(seed),
        bounds_(bounds),
        height_(static_cast<int>(rows.size())),
        columns_(rows[0].size()) {
    for (auto row = rows.rbegin(); row != rows.rend(); ++row) {
      for (std::size_t index = 0; index < columns_.size(); ++index) {
        if ((*row)[index] != '.') columns_[index] += (*row)[index];
      }
    }
  }

  /// Returns the board after one or more random changes, two on average.
  Rows mutated() {
    resize(height_, width());  // This brings it within the bounds.
    do change_one_thing();
    while (random_below(2) == 0);
    return rows();
  }

  /// Returns the board with a random run of its columns replaced by columns of `other`.
  Rows crossed(const Rows& other) {
    const Mutator donor(other, /*seed=*/0, bounds_);
    resize(height_, width());  // This brings it within the bounds.
    int to = random_below(width());
    int from = random_below(donor.width());
    while (to < width() && from < donor.width()) columns_[to++] = donor.columns_[from++];
    return rows();
  }

 private:
  int random_below(int limit) { return static_cast<int>(random_() % limit); }
  int one_of(std::initializer_list<int> numbers) {
    return numbers.begin()[random_() % numbers.size()];
  }
  int random_index(int limit) {  // Half of the time it is the first or the last.
    return one_of({0, limit - 1, random_below(limit), random_below(limit)});
  }
  [[nodiscard]] int width() const { return static_cast<int>(columns_.size()); }
  char any_letter() { return static_cast<char>('A' + random_below(26)); }
  char used_letter() { return random_letter_in_leftmost(width()); }

  char random_letter_in_leftmost(int columns) {
    const std::string& column = columns_[random_below(columns)];
    return column.empty() ? 'A' : column[random_() % column.size()];
  }

  char unused_letter() {
    std::string letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    for (const std::string& column : columns_)
      std::erase_if(letters, [&](char c) { return column.find(c) != std::string::npos; });
    return letters.empty() ? any_letter() : letters[random_index(static_cast<int>(letters.size()))];
  }

  void change_one_thing() {
    const int index = random_index(width());
    std::string& column = columns_[index];
    const int row = random_index(static_cast<int>(column.size()) + 1);
    const auto side = [&](int most) {  // Picks a length, often at the edge of 8, 32 or 64 bits.
      return one_of({8, 32, 33, 64, 65, most, 1 + random_below(std::min(most, 140))});
    };
    switch (random_below(10)) {
      case 0:
        return stack_squares(index, row, /*count=*/1);
      case 1:
        return stack_squares(index, row, 1 + random_below(std::min(height_ / 2 + 1, 128)));
      case 2:
        return recolour_block(column, row, used_letter());
      case 3:
        return recolour_block(column, row, unused_letter());
      case 4:  // Removes the top of a column, or one block if the board must be full.
        column.erase(row, bounds_.allows_empty_cells ? height_ : 1);
        return;
      case 5:
        return resize(side(bounds_.most_rows), one_of({width(), side(bounds_.most_columns)}));
      case 6:
        return resize(one_of({height_, 2 + random_below(8)}), side(bounds_.most_columns));
      case 7:
      case 8:
        return resize(1 + random_below(32), 1 + random_below(32));
      default:
        return repaint(/*first_column=*/one_of({0, 0, index}));
    }
  }

  static void recolour_block(std::string& column, std::size_t row, char letter) {
    if (!column.empty()) column[std::min(row, column.size() - 1)] = letter;
  }

  // Plants a cascade in two neighbouring columns. Each square is inserted between the two rows of
  // the one before, in another colour, so one square vanishes in each round.
  void stack_squares(int index, std::size_t row, int count) {
    if (width() < 2) return;
    index = std::min(index, width() - 2);
    std::string& left = columns_[index];
    std::string& right = columns_[index + 1];
    const std::size_t highest_start = std::max(height_ - 2 * count, 0);
    row = std::min({row, left.size(), right.size(), highest_start});
    char letter = used_letter();
    for (const int colours = one_of({2, 4, 26}); count > 0; --count, ++row) {
      for (std::string* column : {&left, &right}) column->insert(row, 2, letter);
      letter = static_cast<char>('A' + (letter - 'A' + 1 + random_below(colours - 1)) % colours);
    }
  }

  // Fills the columns from `first_column` on with random letters. The number of colours is mostly a
  // power of two or one more, which is where a kernel needs another bit plane.
  void repaint(int first_column) {
    const int colours = one_of({1, 2, 2, 3, 4, 5, 8, 9, 16, 17, 25, 26});
    const int first = one_of({0, random_below(26)});
    for (int index = first_column; index < width(); ++index) {
      columns_[index].resize(height_);
      for (char& cell : columns_[index])
        cell = static_cast<char>('A' + (first + random_below(colours)) % 26);
    }
  }

  // Changes the size, as far as the bounds allow. New columns, and those that were full, are filled
  // to the new height with letters that the board already has.
  void resize(int rows, int columns) {
    rows = std::clamp(rows, bounds_.least_rows, bounds_.most_rows);
    columns = std::min({columns, bounds_.most_columns, bounds_.most_area / rows});
    if (random_below(rows * columns) > bounds_.usual_area) {  // Most large boards are shrunk.
      rows = std::max(std::min(rows, 2 + random_below(10)), bounds_.least_rows);
      columns = std::min(columns, 2 + random_below(10));
    }
    columns = std::max(columns, bounds_.least_columns);
    const int old_width = width();
    columns_.resize(std::max(columns, old_width));  // Columns to be dropped still supply letters.
    for (int index = 0; index < columns; ++index) {
      std::string& column = columns_[index];
      const bool must_fill = index >= old_width || std::ssize(column) >= height_;
      while (must_fill && std::ssize(column) < rows) column += random_letter_in_leftmost(old_width);
    }
    columns_.resize(columns);
    height_ = rows;
  }

  // Returns the rows from the top down. Unless cells may be empty, gaps get letters of the board.
  Rows rows() {
    Rows text(height_, std::string(columns_.size(), '.'));
    for (int index = 0; index < width(); ++index) {
      for (int row = 0; row < height_; ++row) {
        const bool has_block = row < std::ssize(columns_[index]);
        if (has_block || !bounds_.allows_empty_cells)
          text[height_ - 1 - row][index] = has_block ? columns_[index][row] : used_letter();
      }
    }
    return text;
  }

  std::minstd_rand random_;
  Bounds bounds_;
  int height_;
  std::vector<std::string> columns_;  // From the floor up. Blocks above `height_` are ignored.
};

}  // namespace friends4::fuzz
