// A solver with one planted fault at a time, to show that the checks catch faults. Test-only.
// It needs only the standard library, so that it can also pose as a user's solution.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace planted {

enum class Fault {
  none,
  // Seen in public solutions.
  top_cell_not_cleared,
  letter_as_empty_marker,
  m_and_n_swapped,
  read_past_shorter_column,
  erasing_while_scanning,
  overlaps_counted_twice,
  falls_one_step,
  empty_cells_match,
  last_column_skipped,
  // Invited by bit planes.
  fifth_bit_lost,
  wrap_to_next_column,
  carry_between_words_lost,
  rounds_capped,
  neighbours_not_rechecked,
  count,
};

class FaultySolver {
 public:
  int removed = 0;
  int rounds = 0;

  FaultySolver(Fault fault, int word_rows, const std::vector<std::string>& rows)
      : fault_(fault),
        word_rows_(word_rows),
        height_(static_cast<int>(rows.size())),
        width_(static_cast<int>(rows[0].size())) {
    for (int x = 0; x < width_; ++x) {
      for (int y = 0; y < height_; ++y) cells_ += rows[height_ - 1 - y][x];
    }
    changed_.assign(width_, true);
  }

  void play(int max_rounds) {
    if (has(Fault::rounds_capped)) max_rounds = std::min(max_rounds, 64);
    // Several faults would go on for ever, and the checks are to see their answers.
    max_rounds = std::min(max_rounds, height_ * width_);
    for (; rounds < max_rounds && mark(); ++rounds) {
      vanish();
      fall();
    }
  }

  [[nodiscard]] std::vector<std::string> rows() const {
    std::vector<std::string> text(height_, std::string(width_, '.'));
    for (int x = 0; x < width_; ++x) {
      for (int y = 0; y < height_; ++y) text[height_ - 1 - y][x] = cells_[x * height_ + y];
    }
    return text;
  }

 private:
  [[nodiscard]] bool has(Fault fault) const { return fault_ == fault; }

  [[nodiscard]] bool is_square(int x, int y) const {
    const int at = x * height_ + y;
    const char block = cells_[at];
    if (block == '.' && !has(Fault::empty_cells_match)) return false;
    if (block == 'X' && has(Fault::letter_as_empty_marker)) return false;
    if (has(Fault::carry_between_words_lost) && (y + 1) % word_rows_ == 0) return false;
    if (has(Fault::neighbours_not_rechecked) && !changed_[x]) return false;
    if (has(Fault::read_past_shorter_column)) {
      const std::string right = cells_.substr((x + 1) * height_, height_);
      const std::vector<char> blocks(right.begin(), std::find(right.begin(), right.end(), '.'));
      return cells_[at + 1] == block && blocks[y] == block && blocks[y + 1] == block;
    }
    const auto same = [&](int other) {
      if (other >= height_ * width_) return false;
      if (!has(Fault::fifth_bit_lost) || cells_[other] == '.') return cells_[other] == block;
      return (cells_[other] - 'A') % 16 == (block - 'A') % 16;
    };
    return same(at + 1) && same(at + height_) && same(at + height_ + 1);
  }

  bool mark() {
    marks_.assign(cells_.size(), 0);
    const bool swapped = has(Fault::m_and_n_swapped);
    const int pairs =
        (swapped ? std::min(width_, height_) : width_) - (has(Fault::last_column_skipped) ? 2 : 1);
    const int levels = height_ - (has(Fault::wrap_to_next_column) ? 0 : 1);
    for (int x = 0; x < pairs; ++x) {
      for (int y = 0; y < levels; ++y) {
        if (!is_square(x, y)) continue;
        for (const int offset : {0, 1, height_, height_ + 1}) {
          ++marks_[x * height_ + y + offset];
          if (has(Fault::erasing_while_scanning)) cells_[x * height_ + y + offset] = '.';
        }
      }
    }
    return std::any_of(marks_.begin(), marks_.end(), [](int times) { return times > 0; });
  }

  void vanish() {
    changed_.assign(width_, false);
    for (int at = 0; at < height_ * width_; ++at) {
      if (marks_[at] == 0) continue;
      removed += has(Fault::overlaps_counted_twice) ? marks_[at] : 1;
      cells_[at] = '.';
      changed_[at / height_] = true;
    }
  }

  void fall() {
    for (int x = 0; x < width_; ++x) {
      char* const column = &cells_[x * height_];
      const char top = column[height_ - 1];
      if (has(Fault::falls_one_step)) {
        for (int y = 0; y + 1 < height_; ++y) {
          if (column[y] == '.') std::swap(column[y], column[y + 1]);
        }
        continue;
      }
      char* const end = std::remove(column, column + height_, '.');
      std::fill(end, column + height_, has(Fault::top_cell_not_cleared) ? top : '.');
    }
  }

  Fault fault_;
  int word_rows_;
  int height_;
  int width_;
  std::string cells_;  // Column after column, from the floor up.
  std::vector<int> marks_;
  std::vector<bool> changed_;
};

}  // namespace planted
