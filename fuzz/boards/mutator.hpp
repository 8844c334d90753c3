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
  bool empty_cells = false;
  /// Larger boards are often shrunk: one of ten times this area keeps its size one time in ten.
  int usual_area = 900;
  int most_area = 900;
};

class Mutator {
 public:
  using Rows = std::vector<std::string>;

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

  Rows mutated() {
    resize(height_, width());
    do change_one_thing();
    while (below(2) == 0);
    return rows();
  }

  /// Returns the board with a run of its columns replaced by columns of the other.
  Rows crossed(const Rows& other) {
    const Mutator donor(other, 0, bounds_);
    resize(height_, width());
    for (int to = below(width()), from = below(donor.width());
         to < width() && from < donor.width();)
      columns_[to++] = donor.columns_[from++];
    return rows();
  }

 private:
  int below(int limit) { return static_cast<int>(random_() % limit); }
  int one_of(std::initializer_list<int> numbers) {
    return numbers.begin()[random_() % numbers.size()];
  }
  // Returns an index, and favours the first and the last.
  int place_below(int limit) { return one_of({0, limit - 1, below(limit), below(limit)}); }
  [[nodiscard]] int width() const { return static_cast<int>(columns_.size()); }
  char any_letter() { return static_cast<char>('A' + below(26)); }
  char used_letter() { return letter_from_first(width()); }

  char letter_from_first(int columns) {
    const std::string& column = columns_[below(columns)];
    return column.empty() ? 'A' : column[random_() % column.size()];
  }

  char unused_letter() {
    std::string letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    for (const std::string& column : columns_)
      std::erase_if(letters, [&](char c) { return column.find(c) != std::string::npos; });
    return letters.empty() ? any_letter() : letters[place_below(static_cast<int>(letters.size()))];
  }

  void change_one_thing() {
    const int index = place_below(width());
    std::string& column = columns_[index];
    const int row = place_below(static_cast<int>(column.size()) + 1);
    const auto side = [&](int most) {  // It favours the widths of a byte, a vector and a word.
      return one_of({8, 32, 33, 64, 65, most, 1 + below(std::min(most, 140))});
    };
    switch (below(10)) {
      case 0:
        return stack_squares(index, row, 1);
      case 1:
        return stack_squares(index, row, 1 + below(std::min(height_ / 2 + 1, 128)));
      case 2:
        return set(column, row, used_letter());
      case 3:
        return set(column, row, unused_letter());
      case 4:
        column.erase(row, bounds_.empty_cells ? height_ : 1);
        return;
      case 5:
        return resize(side(bounds_.most_rows), one_of({width(), side(bounds_.most_columns)}));
      case 6:
        return resize(one_of({height_, 2 + below(8)}), side(bounds_.most_columns));
      case 7:
      case 8:
        return resize(1 + below(32), 1 + below(32));
      default:
        return repaint(one_of({0, 0, index}));
    }
  }

  static void set(std::string& column, std::size_t row, char letter) {
    if (!column.empty()) column[std::min(row, column.size() - 1)] = letter;
  }

  // Inserts each square into the middle of the one before, so that one vanishes in each round.
  void stack_squares(int index, std::size_t row, int count) {
    if (width() < 2) return;
    std::string& left = columns_[std::min(index, width() - 2)];
    std::string& right = (&left)[1];
    row = std::min({row, left.size(), right.size(), std::size_t(std::max(height_ - 2 * count, 0))});
    char letter = used_letter();
    for (const int colours = one_of({2, 4, 26}); count > 0; --count, ++row) {
      for (std::string* column : {&left, &right}) column->insert(row, 2, letter);
      letter = static_cast<char>('A' + (letter - 'A' + 1 + below(colours - 1)) % colours);
    }
  }

  // The number of colours fills some bit planes exactly, or needs just one more.
  void repaint(int first_column) {
    const int colours = one_of({1, 2, 2, 3, 4, 5, 8, 9, 16, 17, 25, 26});
    const int first = one_of({0, below(26)});
    for (int index = first_column; index < width(); ++index) {
      columns_[index].resize(height_);
      for (char& cell : columns_[index])
        cell = static_cast<char>('A' + (first + below(colours)) % 26);
    }
  }

  // Keeps the size within the bounds. New and full columns grow with letters that the board has.
  void resize(int rows, int columns) {
    rows = std::clamp(rows, bounds_.least_rows, bounds_.most_rows);
    columns = std::min({columns, bounds_.most_columns, bounds_.most_area / rows});
    if (below(rows * columns) > bounds_.usual_area) {
      rows = std::max(std::min(rows, 2 + below(10)), bounds_.least_rows);
      columns = std::min(columns, 2 + below(10));
    }
    columns = std::max(columns, bounds_.least_columns);
    const int old_width = width();
    columns_.resize(std::max(columns, old_width));
    for (int index = 0; index < columns; ++index) {
      std::string& column = columns_[index];
      const bool full = index >= old_width || std::ssize(column) >= height_;
      while (full && std::ssize(column) < rows) column += letter_from_first(old_width);
    }
    columns_.resize(columns);
    height_ = rows;
  }

  Rows rows() {
    Rows text(height_, std::string(columns_.size(), '.'));
    for (int index = 0; index < width(); ++index) {
      for (int row = 0; row < height_; ++row) {
        const bool there = row < std::ssize(columns_[index]);
        if (there || !bounds_.empty_cells)
          text[height_ - 1 - row][index] = there ? columns_[index][row] : used_letter();
      }
    }
    return text;
  }

  std::minstd_rand random_;
  Bounds bounds_;
  int height_;
  std::vector<std::string> columns_;  // They run from the floor up, and are cut off at `height_`.
};

}  // namespace friends4::fuzz
