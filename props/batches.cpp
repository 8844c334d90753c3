// `solve_batch` guesses the letters once for many boards, and plays them in pairs. So it goes wrong
// where boards that come together are unlike.
#include <algorithm>
#include <random>

#include "answers.hpp"
#include "core/src/cells.hpp"
#include "core/support/mapped.hpp"
#include "model.hpp"

namespace friends4::props {
namespace {

/// A few distinct boards, and the order in which they repeat. The model plays each only once.
class Batch {
 public:
  explicit Batch(const Board& board) : random_(seed_of(board)) {
    const Workload usual = any_letters();
    threads = below(4);
    kinds.push_back(board);
    for (int count = 2 + below(3); count > 0; --count)
      kinds.push_back(any_board(below(4) == 0 ? any_letters() : usual));
    if (below(16) != 0) {
      order.resize(below(8));
      for (std::size_t& kind : order) kind = any_kind();
      return;
    }
    // A long batch is mostly one board, so that pairs go on to the end of each run of boards that
    // share a guess.
    order.assign(one_of({127, 128, 129, 130, 255, 256, 257}), 1);
    for (int count = below(4); count > 0; --count)
      order[one_of({0, 1, 126, 127, 128, 129, 256, below(256)}) % order.size()] = any_kind();
  }

  [[nodiscard]] std::vector<Board> boards() const {
    return mapped(order, [&](std::size_t kind) { return kinds[kind]; });
  }

  [[nodiscard]] std::string describe() const {
    std::string text = "The batch has these boards, in the order ";
    for (const std::size_t kind : order) text += static_cast<char>('a' + kind);
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
      if (std::ranges::count(order, kind) > 0)
        text += std::string("\n  ") + static_cast<char>('a' + kind) + ", " +
                to_text(kinds[kind].size()) + ": " + one_line(plain_rows(kinds[kind]));
    }
    return text + "\n\n";
  }

  std::vector<Board> kinds;
  std::vector<std::size_t> order;
  unsigned threads = 0;

 private:
  int below(int limit) { return static_cast<int>(random_() % limit); }
  int one_of(std::initializer_list<int> numbers) {
    return numbers.begin()[random_() % numbers.size()];
  }
  std::size_t any_kind() { return random_() % kinds.size(); }

  Workload any_letters() {
    std::string letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    if (below(2) == 0) {
      for (std::size_t at = 1; at < letters.size(); ++at)
        std::swap(letters[at], letters[random_() % at]);
    }
    return Workload("random-" + letters.substr(0, one_of({1, 2, 2, 3, 4, 4, 5, 8, 9, 26})));
  }

  Board any_board(const Workload& letters) {
    const auto side = [&] {
      return one_of({1 + below(9), 1 + below(32), 29 + below(4), 29 + below(4), 33 + below(8),
                     below(8) == 0 ? 64 + below(2) : 32});
    };
    const Size size{side(), side()};  // As arguments, the draws could come in any order.
    const Board full = letters.board(size, random_());
    std::vector<Cell> cells(full.cells().begin(), full.cells().end());
    // The guess does not look at the last cell, so it misses a letter there.
    if (below(6) == 0) cells.back() = static_cast<Cell>(one_of({empty_cell, below(colour_count)}));
    return Board::from_cells(full.size(), cells);
  }

  std::minstd_rand random_;
};

std::optional<Violation> first_wrong_outcome(const Batch& batch,
                                             const std::vector<Outcome>& answers) {
  const std::vector<Board> boards = batch.boards();
  std::vector<std::pair<std::string, std::vector<Outcome>>> results;  // For each way to solve it.
  static const std::vector<RowsBuild> builds = rows_builds();
  for (const RowsBuild& build : builds) {
    results.emplace_back(build.instruction_set, std::vector<Outcome>(boards.size(), {-1, -1}));
    build.solve_each(boards, results.back().second.data());
  }
  results.emplace_back(std::to_string(batch.threads) + " threads",
                       solve_batch(boards, batch.threads));
  for (const auto& [way, got] : results) {
    for (std::size_t index = 0; index < boards.size(); ++index) {
      const Outcome right = answers[batch.order[index]];
      if (got.at(index) != right)
        return Violation{batch_law, "the library@" + way,
                         show(right) + " for board " + std::to_string(index + 1), show(got[index]),
                         batch.describe()};
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Board> batch_round(const Board& board) { return Batch(board).boards(); }

std::string describe_batch(const Board& board) { return Batch(board).describe(); }

std::optional<Violation> check_batch(const Board& board) {
  Batch batch(board);
  std::vector<Outcome> answers;
  for (const Board& kind : batch.kinds) {
    const model::Game game = model::play(plain_rows(kind));
    answers.push_back({game.removed, game.rounds});
  }
  std::optional<Violation> broken = first_wrong_outcome(batch, answers);
  // A simpler board would give another batch, so this one is shrunk here.
  for (long count = 128; broken && count > 0; count /= 2) {
    for (long first = std::ssize(batch.order) - count; first >= 0; first -= count) {
      Batch shorter = batch;
      shorter.order.erase(shorter.order.begin() + first, shorter.order.begin() + first + count);
      if (std::optional<Violation> still = first_wrong_outcome(shorter, answers)) {
        batch = std::move(shorter);
        broken = std::move(still);
      }
    }
  }
  return broken;
}

}  // namespace friends4::props
