#include "solve_command.hpp"

#include <friends4/friends4.hpp>

#include <fmt/format.h>

#include <atomic>
#include <utility>

#include "board_input.hpp"
#include "core/src/cells.hpp"
#include "core/src/text/source.hpp"
#include "core/support/files.hpp"
#include "core/support/process/cores.hpp"
#include "core/support/terminal.hpp"
#include "drawing.hpp"
#include "in_order.hpp"

namespace friends4::cli {
namespace {

// A job is large enough to repay handing it to a thread, and small enough to stay in the cache.
constexpr std::size_t job_bytes = 1 << 18;

class FileSolver {
 public:
  FileSolver(const std::string& file, const SolveOptions& options)
      : representation_(find_representation(options.representation)),
        input_(file),
        json_(options.json),
        threads_(options.threads != 0 ? options.threads : support::usable_cores().size()) {}

  /// While the file has only plain rows, it can be cut at any blank line and read on all threads.
  void solve_plain_start() {
    std::string cut_off;
    std::atomic<bool> plain = true;
    const auto take = [&](TextJob& job) {
      if (!plain || !input_.stream()) return false;
      job.buffer.resize(2 * job_bytes);
      const std::size_t kept = cut_off.copy(job.buffer.data(), job_bytes);
      const std::size_t count = input_.stream().read(&job.buffer[kept], job_bytes).gcount();
      job.text = std::string_view(job.buffer).substr(0, kept + count);
      const std::size_t end = after_last_board(job.text);
      cut_off = job.text.substr(end);
      job.text = job.text.substr(0, end);
      if (end == 0) plain = false;
      return end != 0;
    };
    const auto finish = [&](const TextJob& job) {
      // Once a job has met text that is not plain, all later text is left to `solve_rest`.
      if (!bookmark_.unread.empty()) {
        bookmark_.unread += job.text;
        return;
      }
      support::write_stdout(job.answers);
      boards_ += job.boards;
      bookmark_ = {std::string(job.text.substr(job.used)), bookmark_.line + job.lines,
                   job.boards != 0 ? job.last_board : bookmark_.last_board};
      if (!bookmark_.unread.empty()) plain = false;
    };
    run_in_order<TextJob>(
        threads_, take, [this](TextJob& job) { solve_plain(job); }, finish);
    bookmark_.unread += cut_off;
  }

  /// Any other text is read by one thread at a time, and its boards are solved on all.
  void solve_rest() {
    BoardReader reader(input_.stream(), input_.name(), bookmark_);
    std::exception_ptr error;  // It waits for the answers to the boards before it.
    const auto take = [&](BoardJob& job) {
      job = {};
      try {
        for (std::size_t bytes = 0; bytes < job_bytes && !error;) {
          std::optional<Board> board = reader.next();
          if (!board) break;
          require_fit(*board, ++boards_);
          bytes += board->size().area() + Board::slack;
          job.boards.push_back(std::move(*board));
        }
      } catch (const InvalidBoard&) {
        error = std::current_exception();
      }
      return !job.boards.empty();
    };
    const auto work = [this](BoardJob& job) {
      for (const Board& board : job.boards) append_answer(job.answers, board);
    };
    run_in_order<BoardJob>(threads_, take, work,
                           [](const BoardJob& job) { support::write_stdout(job.answers); });
    if (error) std::rethrow_exception(error);
  }

 private:
  struct TextJob {
    std::string buffer;
    std::string_view text;
    std::string answers;
    // The members below describe the plain boards that `text` starts with.
    std::size_t used = 0;
    long lines = 0;
    long boards = 0;
    std::optional<Board> last_board;
  };

  struct BoardJob {
    std::vector<Board> boards;
    std::string answers;
  };

  /// Returns where the last blank line starts, or 0 if there is none near the end.
  static std::size_t after_last_board(std::string_view text) {
    for (std::size_t at = text.size(); at > 1 && text.size() - at < job_bytes; --at) {
      if (text[at - 2] == '\n' && (text[at - 1] == '\n' || text[at - 1] == '\r')) return at - 1;
    }
    return 0;
  }

  void solve_plain(TextJob& job) const {
    job.answers.clear();
    job.lines = job.boards = 0;
    Board board = BoardWriter::blank();
    Board last = board;
    for (job.used = 0; job.used < job.text.size();) {
      const std::string_view rest = job.text.substr(job.used);
      if (rest.starts_with('\n') || rest.starts_with("\r\n")) {
        job.used += rest[0] == '\n' ? 1 : 2;
        ++job.lines;
        continue;
      }
      const text::PlainRows rows = text::find_plain_rows(rest);
      if (!representation_.fits(rows.size) || !rows.read(rest, board)) break;
      append_answer(job.answers, board);
      job.used += rows.bytes();
      job.lines += rows.size.rows;
      ++job.boards;
      std::swap(board, last);
    }
    job.last_board = std::move(last);
  }

  void require_fit(const Board& board, long number) const {
    if (representation_.fits(board.size())) return;
    throw InvalidBoard(fmt::format("{}: board {} is {}, but {} takes up to {}; auto takes any size",
                                   input_.name(), number, to_text(board.size()),
                                   representation_.name, to_text(representation_.max_size)));
  }

  void append_answer(std::string& answers, const Board& board) const {
    if (!json_) {
      answers += std::to_string(solve(board, representation_).removed);
      answers += '\n';
      return;
    }
    const Played played = play(board, representation_);
    answers +=
        fmt::format("{{\"removed\": {}, \"rounds\": {}, \"final\": [{}]}}\n",
                    played.outcome.removed, played.outcome.rounds, quoted_rows(played.board));
  }

  const Representation& representation_;
  BoardInput input_;
  bool json_;
  std::size_t threads_;
  text::Bookmark bookmark_;
  long boards_ = 0;
};

}  // namespace

void solve_files(const SolveOptions& options) {
  for (const std::string& file : options.files) {
    FileSolver solver(file, options);
    solver.solve_plain_start();
    solver.solve_rest();
  }
}

}  // namespace friends4::cli
