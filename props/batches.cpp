// Checks `solve_batch`, which guesses the letters once for each run of 128 boards and plays them in
// pairs. Its faults show where neighbours differ in size or letters, and at the end of a run.
#include <algorithm>
#include <random>

#include "answers.hpp"
#include "core/src/cells.hpp"
#include "core/support/mapped.hpp"
#include "model.hpp"

namespace friends4::props {
namespace {

/// A random test batch. It repeats a few distinct boards, so that the model has little to play.
class Batch {
 public:
  explicit Batch(const Board& board) : distinct_boards{board}, random_(seed_from_board(board)) {
    const Workload shared_workload = random_workload();
    threads = random_below(4);
    for (int count = 2 + random_below(3); count > 0; --count)
      distinct_boards.push_back(random_board(one_in(4) ? random_workload() : shared_workload));
    if (one_in(16)) {
      choose_long_order();
    } else {
      order.resize(random_below(8));
      for (std::size_t& index : order) index = random_board_index();
    }
  }

  [[nodiscard]] std::vector<Board> boards() const {
    return mapped(order, [&](std::size_t index) { return distinct_boards[index]; });
  }

  [[nodiscard]] std::string describe() const {
    std::string text = "The batch has these boards, in the order ";
    const auto letter_for = [](std::size_t index) { return static_cast<char>('a' + index); };
    for (const std::size_t index : order) text += letter_for(index);
    for (std::size_t index = 0; index < distinct_boards.size(); ++index) {
      if (std::ranges::count(order, index) == 0) continue;
      const Board& board = distinct_boards[index];
      text += std::string("\n  ") + letter_for(index) + ", " + to_text(board.size()) + ": " +
              one_line(plain_rows(board));
    }
    return text + "\n\n";
  }

  std::vector<Board> distinct_boards;
  std::vector<std::size_t> order;  ///< Indices into `distinct_boards`.
  unsigned threads = 0;

 private:
  int random_below(int limit) { return static_cast<int>(random_() % limit); }
  bool one_in(int times) { return random_below(times) == 0; }
  int one_of(std::initializer_list<int> list) { return list.begin()[random_() % list.size()]; }
  std::size_t random_board_index() { return random_() % distinct_boards.size(); }

  // Makes a batch that ends near the end of a run of 128. It repeats one board, so that the boards
  // stay in pairs until then. Up to three are then replaced, mostly at the edges of the runs.
  void choose_long_order() {
    order.assign(one_of({127, 128, 129, 130, 255, 256, 257}), 1);
    for (int count = random_below(4); count > 0; --count)
      order[one_of({0, 1, 126, 127, 128, 129, 256, random_below(256)}) % order.size()] =
          random_board_index();
  }

  Workload random_workload() {  // Such as "random-ABC" or, shuffled, "random-QFX".
    std::string letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    if (one_in(2)) {
      for (std::size_t at = 1; at < letters.size(); ++at)
        std::swap(letters[at], letters[random_() % at]);
    }
    return Workload("random-" + letters.substr(0, one_of({1, 2, 2, 3, 4, 4, 5, 8, 9, 26})));
  }

  // Most sides are small or near 32, the largest that can be played in a pair.
  Board random_board(const Workload& workload) {
    const auto side = [&] {
      return one_of({1 + random_below(9), 1 + random_below(32), 29 + random_below(4),
                     29 + random_below(4), 33 + random_below(8),
                     one_in(8) ? 64 + random_below(2) : 32});
    };
    const Size size{side(), side()};  // Braces, unlike arguments, fix the order of the draws.
    const Board full = workload.board(size, random_());
    std::vector<Cell> cells(full.cells().begin(), full.cells().end());
    // The library guesses the letters from the first cells, so a stray last cell defeats the guess.
    if (one_in(6))
      cells.back() = static_cast<Cell>(one_of({empty_cell, random_below(colour_count)}));
    return Board::from_cells(size, cells);
  }

  std::minstd_rand random_;
};

// Solves the batch in each build and on threads. `answers` has the model's for each distinct board.
std::optional<Violation> first_wrong_outcome(const Batch& batch,
                                             const std::vector<Outcome>& answers) {
  const std::vector<Board> boards = batch.boards();
  std::vector<std::pair<std::string, std::vector<Outcome>>> outcomes_by_method;
  static const std::vector<RowsBuild> builds = rows_builds();
  for (const RowsBuild& build : builds) {
    std::vector<Outcome> outcomes(boards.size(), {.removed = -1, .rounds = -1});
    build.solve_each(boards, outcomes.data());
    outcomes_by_method.emplace_back(build.instruction_set, std::move(outcomes));
  }
  outcomes_by_method.emplace_back(std::to_string(batch.threads) + " threads",
                                  solve_batch(boards, batch.threads));
  for (const auto& [method, got] : outcomes_by_method) {
    for (std::size_t index = 0; index < boards.size(); ++index) {
      const Outcome right = answers[batch.order[index]];
      if (got.at(index) != right)
        return Violation{batch_law, "the library@" + method,
                         outcome_text(right) + " for board " + std::to_string(index + 1),
                         outcome_text(got[index]), batch.describe()};
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Board> batch_around(const Board& board) { return Batch(board).boards(); }

std::string describe_batch(const Board& board) { return Batch(board).describe(); }

std::optional<Violation> check_batch(const Board& board) {
  Batch batch(board);
  std::vector<Outcome> answers;
  for (const Board& distinct : batch.distinct_boards) {
    const model::Game game = model::play(plain_rows(distinct));
    answers.push_back({game.removed, game.rounds});
  }
  std::optional<Violation> broken = first_wrong_outcome(batch, answers);
  // Shrink a failing batch by dropping 128, 64... 1 boards at a time. The caller cannot do so,
  // since a simpler board gives a wholly different batch.
  for (long count = 128; broken && count > 0; count /= 2) {
    for (long first = std::ssize(batch.order) - count; first >= 0; first -= count) {
      Batch shorter = batch;
      shorter.order.erase(shorter.order.begin() + first, shorter.order.begin() + first + count);
      if (std::optional<Violation> still_broken = first_wrong_outcome(shorter, answers)) {
        batch = std::move(shorter);
        broken = std::move(still_broken);
      }
    }
  }
  return broken;
}

}  // namespace friends4::props
