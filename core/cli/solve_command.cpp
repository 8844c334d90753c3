#include "solve_command.hpp"

#include <friends4/friends4.hpp>

#include <fmt/format.h>

#include <deque>
#include <future>
#include <utility>

#include "programs/board_files.hpp"
#include "programs/drawing.hpp"
#include "programs/files.hpp"
#include "programs/process.hpp"

namespace friends4::cli {
namespace {

/// One thread reads while the others solve. Only a few batches exist at a time, so memory is flat.
class Pipeline {
 public:
  Pipeline(const Representation& representation, bool json, std::size_t threads)
      : representation_(representation), json_(json), threads_(threads) {}

  void add(Board board) {
    bytes_ += board.size().area() + Board::slack;
    boards_.push_back(std::move(board));
    if (bytes_ < batch_bytes) return;
    submit();
    while (pending_.size() > (threads_ == 1 ? 0 : threads_)) print_oldest();
  }

  void finish() {
    submit();
    while (!pending_.empty()) print_oldest();
  }

 private:
  // Enough to repay starting a thread, and little enough to stay in the cache.
  static constexpr std::size_t batch_bytes = 1 << 19;

  struct Batch {
    std::vector<Board> boards;  // Go back to the reading thread, whose allocator they came from.
    std::string answers;
  };

  void submit() {
    const auto work = [this](std::vector<Board> boards) {
      Batch batch{std::move(boards), {}};
      for (const Board& board : batch.boards) append_answer(batch.answers, board);
      return batch;
    };
    pending_.push_back(std::async(threads_ == 1 ? std::launch::deferred : std::launch::async, work,
                                  std::exchange(boards_, {})));
    bytes_ = 0;
  }

  void append_answer(std::string& answers, const Board& board) const {
    if (!json_) {
      answers.append(fmt::format_int(solve(board, representation_).removed).c_str()) += '\n';
      return;
    }
    const Played played = play(board, representation_);
    answers += fmt::format("{{\"removed\": {}, \"rounds\": {}, \"final\": [{}]}}\n",
                           played.outcome.removed, played.outcome.rounds,
                           programs::quoted_rows(played.board));
  }

  void print_oldest() {
    std::future<Batch> oldest = std::move(pending_.front());
    pending_.pop_front();
    programs::write_stdout(oldest.get().answers);
  }

  const Representation& representation_;
  bool json_;
  std::size_t threads_;
  std::vector<Board> boards_;
  std::size_t bytes_ = 0;
  std::deque<std::future<Batch>> pending_;
};

}  // namespace

void solve_files(const SolveOptions& options) {
  const Representation& representation = find_representation(options.representation);
  Pipeline pipeline(representation, options.json,
                    options.threads != 0 ? options.threads : programs::usable_cores().size());
  try {
    for (const std::string& file : options.files) {
      long number = 0;
      programs::for_each_board(file, [&](Board board) {
        ++number;
        if (!representation.fits(board.size())) {
          throw InvalidBoard(fmt::format(
              "{}: board {} is {}, but {} takes up to {}; auto takes any size", file, number,
              to_text(board.size()), representation.name, to_text(representation.max_size)));
        }
        pipeline.add(std::move(board));
      });
    }
  } catch (const std::exception&) {
    pipeline.finish();
    throw;
  }
  pipeline.finish();
}

}  // namespace friends4::cli
