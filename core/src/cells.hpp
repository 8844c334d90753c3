// The library's internal, unchecked access to a Board's cells.
#pragma once

#include <friends4/representation.hpp>

#include <string_view>

namespace friends4 {

/// A view of cells that are laid out as in a Board, with the same padding after them.
struct Cells {
  const Cell* data;
  Size size;
};

inline Cells cells_of(const Board& board) { return {board.cells().data(), board.size()}; }

struct BoardWriter {
  /// Returns a board with no cells, for `write` to fill.
  static Board blank() { return {}; }

  /// Resizes the board and returns its cells. The caller must fill them to make a valid board.
  static Cell* write(Board& board, Size size) {
    board.size_ = size;
    board.cells_.resize(size.area() + Board::slack);
    return board.cells_.data();
  }
};

/// What a fast path returns for input that it leaves to the general path.
inline constexpr int declined = -1;

/// The conversions between letters and cells, and the fast paths for rows and batches, as compiled
/// for one instruction set. In text, a row starts every `stride` bytes.
struct RowsBuild {
  std::string_view instruction_set;
  /// These two return whether every letter was one of A to Z.
  bool (*from_rows)(const std::string* rows, Size size, Cell* cells);
  bool (*from_text)(const char* text, std::size_t stride, Size size, Cell* cells);
  void (*to_text)(Cells cells, char* text, std::size_t stride);
  /// Returns the blocks removed. It declines unless it gets m rows of n capitals, up to 32x32.
  int (*solution)(int m, int n, const std::vector<std::string>& rows);
  /// Solves each board, two at a time where that is faster.
  void (*solve_each)(std::span<const Board> boards, Outcome* outcomes);
};

/// Names the library's instruction sets, best first, including those that this CPU cannot run.
std::vector<std::string> all_instruction_sets();
/// Returns the Highway targets that this CPU can run, up to the named one. "" sets no cap.
std::vector<std::int64_t> targets_up_to(const char* name);

/// Returns the builds that this CPU can run, best first.
std::vector<RowsBuild> rows_builds();
const RowsBuild& best_rows_build();

/// Returns the board as text, top row first, with a newline after each row.
std::string letters_of(const Board& board);

}  // namespace friends4
