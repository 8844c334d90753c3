// A pool of boards with its right answers, and one way to call every kind of contender on it.
#pragma once

#include <fmt/format.h>

#include "bench/suite/timed_loop.hpp"
#include "core/cli/drawing.hpp"
#include "core/support/ending.hpp"
#include "race.hpp"

namespace friends4::bench {

struct Track {
  Track(std::span<const Board> boards, bool from_rows) : pool(boards) {
    if (from_rows) rows = rows_of(pool);
    for (const Board& board : pool) {
      const Outcome outcome = solve(board);
      answers.push_back(outcome.removed);
      rounds.push_back(outcome.rounds);
    }
  }

  /// Gives `use` a function from a board's index to its answer, for `count` boards from `first` on.
  void with_solver(const Solver& contender, std::size_t first, std::size_t count, auto use) const {
    const Board* const boards = pool.data();
    const Rows* const texts = rows.data();
    const Kernel kernel =
        contender.representation != nullptr ? contender.representation->kernel : nullptr;
    if (kernel != nullptr && rows.empty()) {
      use([=](std::size_t at) { return kernel(boards[at], all_rounds, nullptr).removed; });
    } else if (kernel != nullptr) {
      use([=](std::size_t at) {
        return kernel(Board::from_rows(texts[at]), all_rounds, nullptr).removed;
      });
    } else if (const auto call = contender.call) {
      use([=](std::size_t at) { return call(boards[at].rows(), boards[at].columns(), texts[at]); });
    } else {
      // A user's solution may change its rows, so each call has its own,
      // made before the clock starts.
      std::vector<Rows> ready(count);
      for (std::size_t step = 0; step < count; ++step)
        ready[step] = texts[(first + step) % pool.size()];
      Rows* next = ready.data();
      use([&](std::size_t /*at*/) { return contender.solution(*next++); });
    }
  }

  void require_agreement(const Solver& contender, std::size_t index, long removed) const {
    if (removed == answers[index]) return;
    throw support::Finding(fmt::format("{} removes {} blocks and auto {}. The board:\n{}",
                                       contender.name, removed, answers[index],
                                       cli::draw_board(pool[index])));
  }

  std::span<const Board> pool;
  std::vector<Rows> rows;  ///< None where the contenders start from a Board.
  std::vector<int> answers;
  std::vector<int> rounds;
};

}  // namespace friends4::bench
