#include "solve_command.hpp"

#include <friends4/friends4.hpp>

#include <fmt/format.h>

#include <deque>
#include <future>
#include <utility>

#include "core/support/drawing.hpp"
#include "core/support/files.hpp"
#include "core/support/process/cores.hpp"
#include "core/support/process/process.hpp"

namespace friends4::cli {
namespace {

struct Batch {
  std::vector<Board> boards;  // Go back to the reading thread, whose allocator they came from.
  std::string answers;
};

Batch answer(std::vector<Board> boards, const Representation* representation, bool json) {
  std::string answers;
  for (const Board& board : boards) {
    if (!json) {
      answers.append(fmt::format_int(solve(board, *representation).removed).c_str()) += '\n';
      continue;
    }
    const Played played = play(board, *representation);
    answers += fmt::format("{{\"removed\": {}, \"rounds\": {}, \"final\": [{}]}}\n",
                           played.outcome.removed, played.outcome.rounds,
                           support::quoted_rows(played.board));
  }
  return {std::move(boards), std::move(answers)};
}

}  // namespace

// One thread reads while the others solve. Only a few batches exist at a time, so memory is flat.
void solve_files(const SolveOptions& options) {
  // Enough to repay starting a thread, and little enough to stay in the cache.
  constexpr std::size_t batch_bytes = 1 << 19;
  const Representation& representation = find_representation(options.representation);
  const std::size_t threads =
      options.threads != 0 ? options.threads : support::usable_cores().size();
  std::vector<Board> boards;
  std::size_t bytes = 0;
  std::deque<std::future<Batch>> pending;
  const auto submit = [&](std::size_t most_pending) {
    pending.push_back(std::async(threads == 1 ? std::launch::deferred : std::launch::async, answer,
                                 std::exchange(boards, {}), &representation, options.json));
    for (bytes = 0; pending.size() > most_pending;) {
      std::future<Batch> oldest = std::move(pending.front());
      pending.pop_front();
      support::write_stdout(oldest.get().answers);
    }
  };
  try {
    for (const std::string& file : options.files) {
      long number = 0;
      support::for_each_board(file, [&](Board board) {
        ++number;
        if (!representation.fits(board.size())) {
          throw InvalidBoard(fmt::format(
              "{}: board {} is {}, but {} takes up to {}; auto takes any size", file, number,
              to_text(board.size()), representation.name, to_text(representation.max_size)));
        }
        bytes += board.size().area() + Board::slack;
        boards.push_back(std::move(board));
        if (bytes >= batch_bytes) submit(threads == 1 ? 0 : threads);
      });
    }
  } catch (const std::exception&) {
    submit(0);
    throw;
  }
  submit(0);
}

}  // namespace friends4::cli
