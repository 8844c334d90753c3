// A pool of boards with its right answers, and one way to call every kind of contender on it.
#pragma once

#include <fmt/format.h>

#include "bench/suite/timed_loop.hpp"
#include "core/cli/drawing.hpp"
#include "core/support/ending.hpp"
#include "race.hpp"

namespace friends4::bench {

struct Track {
  Track(std::span<const Board> boards, const RacePlan& plan) : pool(boards) {
    if (plan.from_rows) rows = mapped(pool, &Board::to_rows);
    constexpr std::size_t most_cell_visits = std::size_t{1} << 30;
    for (std::size_t visits = 0; const Board& board : pool) {
      const Outcome outcome = solve(board);
      answers.push_back(outcome.removed);
      rounds.push_back(outcome.rounds);
      if (!plan.uniform_boards || visits < most_cell_visits) ++boards_for_stopwatch;
      visits += board.size().area() * (outcome.rounds + 1);
    }
  }

  /// Calls `use` with a function that takes a board's index and returns the contender's answer.
  /// That function serves `count` boards, in order from `first` on.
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
      // A user's solution may change its rows, so each call gets a copy that is made in advance.
      std::vector<Rows> ready(count);
      for (std::size_t step = 0; step < count; ++step)
        ready[step] = texts[(first + step) % pool.size()];
      Rows* next = ready.data();
      use([&](std::size_t /*at*/) { return contender.solution(*next++); });
    }
  }

  /// Reads a board, so that its time depends on its content and not on its place in memory.
  void bring_into_cache(std::size_t index) const {
    const auto read = [](const auto& bytes) {
      benchmark::DoNotOptimize(std::ranges::count(bytes, 0));
    };
    read(pool[index].cells());
    if (!rows.empty()) std::ranges::for_each(rows[index], read);
  }

  void require_agreement(const Solver& contender, std::size_t index, long removed) const {
    if (removed == answers[index]) return;
    throw support::Finding(fmt::format("{} removes {} blocks and auto {}. The board:\n{}",
                                       contender.name, removed, answers[index],
                                       cli::draw_board(pool[index])));
  }

  std::span<const Board> pool;
  std::vector<Rows> rows;  ///< Empty if the contenders start from a Board.
  std::vector<int> answers;
  std::vector<int> rounds;
  /// This is all boards, unless they are alike and a grid would need many seconds. No clock decides
  /// it, so that the heap counts are the same in every run.
  std::size_t boards_for_stopwatch = 0;
};

}  // namespace friends4::bench
