#include <friends4/solve.hpp>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <future>
#include <thread>

#include "cells.hpp"
#include "core/src/representations/kernels.hpp"

namespace friends4 {
namespace {

void require_fit(const Board& board, const Representation& representation) {
  if (!representation.fits(board.size())) {
    throw InvalidBoard(representation.name + " takes boards of up to " +
                       to_text(representation.max_size) + ", not " + to_text(board.size()) +
                       "; auto takes any size");
  }
}

Played play_with(Kernel kernel, const Board& board, int max_rounds) {
  Played played{.outcome = {}, .board = board};
  played.outcome = kernel(board, max_rounds, &played.board);
  return played;
}

// Lists, in reading order, the blocks that are part of a square. The caller knows their `count`.
// It works on the board as text, where newlines keep a square from wrapping round.
std::vector<Position> vanishing_blocks(const Board& board, int count) {
  const std::string text = letters_of(board);
  const std::size_t stride = board.columns() + 1;
  std::vector<char> padded_corners(stride + 1 + text.size());
  // 1 at the top left cell of each square. The padding before it lets any cell look up and left.
  char* const is_corner = &padded_corners[stride + 1];
  const char* const letters = text.data();
  // Using & instead of && lets the compiler vectorise this loop. '.' and '\n' are below 'A'.
  for (std::size_t at = 0, end = text.size() - stride - 1; at < end; ++at) {
    const char block = letters[at];
    is_corner[at] =
        static_cast<char>((block >= 'A') & (block == letters[at + 1]) &
                          (block == letters[at + stride]) & (block == letters[at + stride + 1]));
  }
  // A block vanishes if it is in the 2x2 cells from a corner. To avoid a branch, every position is
  // written, and `next` advances only past those that vanish. That needs one spare element.
  std::vector<Position> positions(count + 1);
  Position* next = positions.data();
  for (int row = 0, columns = board.columns(); next != &positions.back(); ++row) {
    const char* const this_row = is_corner + row * stride;
    const char* const above = this_row - stride;
    if (std::memchr(above, 1, 2 * stride) == nullptr) continue;  // No corner in either row.
    for (int column = 0; column < columns; ++column) {
      *next = {row, column};
      next += this_row[column] | this_row[column - 1] | above[column] | above[column - 1];
    }
  }
  positions.pop_back();
  return positions;
}

}  // namespace

Outcome solve(const Board& board) { return play_auto(board, all_rounds, nullptr); }

Outcome solve(const Board& board, const Representation& representation) {
  require_fit(board, representation);
  return representation.kernel(board, all_rounds, nullptr);
}

int solution(int m, int n, const std::vector<std::string>& board) {
  if (const int removed = best_rows_build().solution(m, n, board); removed != declined)
    return removed;
  const Board parsed = Board::from_rows(board);
  if (parsed.size() != Size{m, n}) {
    throw InvalidBoard("m and n say " + to_text(Size{m, n}) + " but the board is " +
                       to_text(parsed.size()));
  }
  return solve(parsed).removed;
}

std::vector<Outcome> solve_batch(std::span<const Board> boards, unsigned threads) {
  if (threads == 0) threads = std::max(1U, std::thread::hardware_concurrency());
  const std::size_t workers = std::clamp<std::size_t>(boards.size(), 1, threads);
  // Many small chunks balance the load. Their size is made even, as two boards may play at once.
  const std::size_t chunks = workers == 1 ? 1 : workers * 64;
  const std::size_t chunk_size = std::max<std::size_t>((boards.size() / chunks + 1) / 2 * 2, 1);

  std::vector<Outcome> outcomes(boards.size());
  std::atomic<std::size_t> next_board = 0;
  // It captures by value, so that the threads do not contend for this stack frame's cache line.
  const auto solve_chunks = [boards, chunk_size, results = outcomes.data(), &next_board] {
    for (std::size_t first = 0; (first = next_board.fetch_add(chunk_size)) < boards.size();) {
      best_rows_build().solve_each(
          boards.subspan(first, std::min(chunk_size, boards.size() - first)), results + first);
    }
  };
  std::vector<std::future<void>> helpers(workers - 1);
  for (auto& helper : helpers) helper = std::async(std::launch::async, solve_chunks);
  solve_chunks();
  for (auto& helper : helpers) helper.get();
  return outcomes;
}

Played play(const Board& board, int max_rounds) { return play_with(play_auto, board, max_rounds); }

Played play(const Board& board, const Representation& representation, int max_rounds) {
  require_fit(board, representation);
  return play_with(representation.kernel, board, max_rounds);
}

Board final_board(const Board& board) { return play(board).board; }

std::optional<Round> next_round(const Board& board) {
  Played played = play(board, 1);
  if (played.outcome.rounds == 0) return std::nullopt;
  return Round{vanishing_blocks(board, played.outcome.removed), std::move(played.board)};
}

}  // namespace friends4
