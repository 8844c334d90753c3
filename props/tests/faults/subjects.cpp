// Puts the planted fault whose number is in FRIENDS4_FAULT in the place of the representations.
#include <cstdlib>

#include "faulty_solver.hpp"
#include "props/answers.hpp"

namespace friends4::props {
namespace {

Outcome play_faulty(const Board& board, int max_rounds, Board* after) {
  static const char* const number = std::getenv("FRIENDS4_FAULT");
  const auto fault = static_cast<planted::Fault>(number != nullptr ? std::atoi(number) : 0);
  planted::FaultySolver solver(fault, 64, board.to_rows());
  solver.play(max_rounds);
  if (after != nullptr) *after = Board::from_rows(solver.rows());
  return {solver.removed, solver.rounds};
}

}  // namespace

std::span<const Representation> subjects() {
  static const Representation faulty{"planted", "", play_faulty};
  return {&faulty, 1};
}

}  // namespace friends4::props
