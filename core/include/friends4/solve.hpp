#pragma once

#include <friends4/board.hpp>
#include <friends4/representation.hpp>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace friends4 {

/// Uses the fastest representation for the board's size.
Outcome solve(const Board& board);
/// Throws InvalidBoard if the board does not fit the representation.
Outcome solve(const Board& board, const Representation& representation);

/// The contest's signature. Throws InvalidBoard, also if the board is not m rows by n columns.
int solution(int m, int n, const std::vector<std::string>& board);

/// Returns the outcomes in the order of the boards. 0 threads means one for each core.
std::vector<Outcome> solve_batch(std::span<const Board> boards, unsigned threads = 0);

struct Played {
  Outcome outcome;
  Board board;  ///< What is left.

  bool operator==(const Played&) const = default;
};

Played play(const Board& board, int max_rounds = all_rounds);
/// Throws InvalidBoard if the board does not fit the representation.
Played play(const Board& board, const Representation& representation, int max_rounds = all_rounds);

Board final_board(const Board& board);

struct Position {
  int row = 0;  ///< 0 is the top one.
  int column = 0;

  bool operator==(const Position&) const = default;
};

struct Round {
  std::vector<Position> vanishing;  ///< In reading order.
  Board after;
};

/// Plays one round. Returns nullopt if the board has no square.
std::optional<Round> next_round(const Board& board);

}  // namespace friends4
