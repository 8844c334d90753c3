#include <friends4/solve.hpp>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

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

bool is_top_left_of_square(const Board& board, int row, int column) {
  if (row < 0 || column < 0 || row + 1 >= board.rows() || column + 1 >= board.columns()) {
    return false;
  }
  const char block = board.at(row, column);
  return block != '.' && block == board.at(row, column + 1) && block == board.at(row + 1, column) &&
         block == board.at(row + 1, column + 1);
}

}  // namespace

Outcome solve(const Board& board) { return play_auto(board, all_rounds, nullptr); }

Outcome solve(const Board& board, const Representation& representation) {
  require_fit(board, representation);
  return representation.kernel(board, all_rounds, nullptr);
}

int solution(int m, int n, const std::vector<std::string>& board) {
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
  // Many shares for each worker even out slow boards and slow cores.
  const std::size_t share = boards.size() / (workers * 64) + 1;

  std::vector<Outcome> outcomes(boards.size());
  std::atomic<std::size_t> taken = 0;
  // By value: helpers that read this stack for each board would fight its owner for the cache line.
  const auto work = [boards, share, results = outcomes.data(), &taken] {
    for (std::size_t first = 0; (first = taken.fetch_add(share)) < boards.size();) {
      const std::size_t end = std::min(first + share, boards.size());
      for (std::size_t index = first; index < end; ++index) results[index] = solve(boards[index]);
    }
  };
  std::vector<std::future<void>> helpers(workers - 1);
  for (auto& helper : helpers) helper = std::async(std::launch::async, work);
  work();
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
  std::vector<Position> vanishing;
  for (int row = 0; row < board.rows(); ++row) {
    for (int column = 0; column < board.columns(); ++column) {
      if (is_top_left_of_square(board, row, column) ||
          is_top_left_of_square(board, row, column - 1) ||
          is_top_left_of_square(board, row - 1, column) ||
          is_top_left_of_square(board, row - 1, column - 1)) {
        vanishing.push_back({row, column});
      }
    }
  }
  if (vanishing.empty()) return std::nullopt;
  return Round{std::move(vanishing), play(board, 1).board};
}

}  // namespace friends4
