// The library's own ways in and out of a Board, which check nothing.
#pragma once

#include <friends4/representation.hpp>

#include <string_view>

namespace friends4 {

/// Cells as a Board holds them, with its slack, wherever they are.
struct Cells {
  const Cell* data;
  Size size;
};

inline Cells cells_of(const Board& board) { return {board.cells().data(), board.size()}; }

struct BoardWriter {
  /// Of no size, until it is written.
  static Board blank() { return {}; }

  /// Room for the cells and the slack, which the caller must make a valid board of.
  static Cell* write(Board& board, Size size) {
    board.size_ = size;
    board.cells_.resize(size.area() + Board::slack);
    return board.cells_.data();
  }
};

inline constexpr int declined = -1;

/// The paths between rows of letters and the rest, and that of batches, as compiled for one
/// instruction set. In text, a row starts every `stride` bytes.
struct RowsBuild {
  std::string_view instruction_set;
  /// These two tell whether every letter was one of A to Z.
  bool (*from_rows)(const std::string* rows, Size size, Cell* cells);
  bool (*from_text)(const char* text, std::size_t stride, Size size, Cell* cells);
  void (*to_text)(Cells cells, char* text, std::size_t stride);
  /// `declined` unless the rows are a full board of m by n, and of up to 32x32.
  int (*solution)(int m, int n, const std::vector<std::string>& rows);
  /// As `solve` for each board, but two at a time where that is faster.
  void (*solve_each)(std::span<const Board> boards, Outcome* outcomes);
};

/// Of the library's builds, also those that this CPU cannot run. Best first.
std::vector<std::string> all_instruction_sets();
/// Highway's numbers for those that it can run, under this value of `cpu_variable`.
std::vector<std::int64_t> targets_up_to(const char* name);

/// Those that this CPU can run, best first.
std::vector<RowsBuild> rows_builds();
const RowsBuild& best_rows_build();

/// Every row, with a newline after it.
std::string letters_of(const Board& board);

}  // namespace friends4
