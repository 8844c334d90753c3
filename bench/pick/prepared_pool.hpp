// A pool of boards with its right answers, and one way to call every kind of contender on it.
#pragma once

#include <fmt/format.h>

#include "bench/suite/timed_loop.hpp"
#include "core/cli/drawing.hpp"
#include "core/support/ending.hpp"
#include "race.hpp"

namespace friends4::bench {

struct PreparedPool {
  PreparedPool(std::span<const Board> pool, const RacePlan& plan) : boards(pool) {
    if (plan.from_rows) rows = mapped(boards, &Board::to_rows);
    constexpr std::size_t stopwatch_visit_limit = std::size_t{1} << 30;
    for (std::size_t cell_visits = 0; const Board& board : boards) {
      const Outcome outcome = solve(board);
      answers.push_back(outcome.removed);
      game_rounds.push_back(outcome.rounds);
      if (!plan.uniform_boards || cell_visits < stopwatch_visit_limit) ++boards_for_stopwatch;
      cell_visits += board.size().area() * (outcome.rounds + 1);
    }
  }

  /// Calls `use(solve_board)`, where `solve_board(index)` returns the contender's answer. Each kind
  /// of contender has its own lambda, so that the timed loop need not branch on the kind. `use` may
  /// solve up to `count` boards, and must take them in order from `first`.
  void with_solver(const Solver& contender, std::size_t first, std::size_t count, auto use) const {
    const Board* const inputs = boards.data();
    const Rows* const texts = rows.data();
    const Kernel kernel =
        contender.representation != nullptr ? contender.representation->kernel : nullptr;
    if (kernel != nullptr && rows.empty()) {
      use([=](std::size_t at) { return kernel(inputs[at], all_rounds, nullptr).removed; });
    } else if (kernel != nullptr) {
      use([=](std::size_t at) {
        return kernel(Board::from_rows(texts[at]), all_rounds, nullptr).removed;
      });
    } else if (const auto call = contender.library_solution) {
      use([=](std::size_t at) { return call(inputs[at].rows(), inputs[at].columns(), texts[at]); });
    } else {
      // A user's solution may change its rows, so each call gets a copy that is made in advance.
      std::vector<Rows> copies(count);
      for (std::size_t step = 0; step < count; ++step)
        copies[step] = texts[(first + step) % boards.size()];
      Rows* next = copies.data();
      use([&](std::size_t /*at*/) { return contender.user_solution(*next++); });
    }
  }

  /// Reads a board, so that its time depends on its content and not on its place in memory.
  void bring_into_cache(std::size_t index) const {
    const auto read = [](const auto& bytes) {
      benchmark::DoNotOptimize(std::ranges::count(bytes, 0));
    };
    read(boards[index].cells());
    if (!rows.empty()) std::ranges::for_each(rows[index], read);
  }

  void require_right_answer(const Solver& contender, std::size_t index, long removed) const {
    if (removed == answers[index]) return;
    throw support::Finding(fmt::format("{} removes {} blocks and auto {}. The board:\n{}",
                                       contender.name, removed, answers[index],
                                       cli::draw_board(boards[index])));
  }

  std::span<const Board> boards;
  std::vector<Rows> rows;        ///< Empty if the contenders start from a Board.
  std::vector<int> answers;      ///< For each board, how many blocks `solve` removes.
  std::vector<int> game_rounds;  ///< For each board, how many rounds it takes to play.
  /// How many boards, from the first, are timed singly. A uniform pool is cut short where a grid
  /// would need many seconds. The limit is on work, not time, so heap counts repeat between runs.
  std::size_t boards_for_stopwatch = 0;
};

}  // namespace friends4::bench
