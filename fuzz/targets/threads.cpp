// The library may be called from many threads. ThreadSanitizer sees any state that they share.
#include <future>

#include "fuzz/harness/board_target.hpp"

namespace friends4::fuzz {

// Ordinary coverage counters would race with each other. These make libFuzzer keep a board for
// each number of rounds.
alignas(8) static char rounds_seen[32] __attribute__((used, section("__libfuzzer_extra_counters")));

std::optional<props::Violation> check_board(const BoardCase& input) {
  const Board& board = input.board;
  std::vector<Board> batch = props::batch_around(board);
  batch.insert(batch.begin(), board);
  const auto use_library = [&] {
    std::vector<Outcome> outcomes = solve_batch(batch, /*threads=*/2);
    for (const Representation& solver : input.solvers) {
      if (solver.fits(board.size())) outcomes.push_back(play(board, solver).outcome);
    }
    if (input.thorough) props::check_interface(board);
    return outcomes;
  };
  // The main thread only waits, since ThreadSanitizer holds back the timeout signal if it is busy.
  auto first = std::async(std::launch::async, use_library);
  auto second = std::async(std::launch::async, use_library);
  const std::vector<Outcome> outcomes = first.get();
  rounds_seen[outcomes.front().rounds % std::size(rounds_seen)] = 1;
  if (outcomes == second.get()) return std::nullopt;
  return props::Violation{"two threads get the same answers", "the library", "the same", "others"};
}

}  // namespace friends4::fuzz
