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
#include "drawing.hpp"
#include "in_order.hpp"

namespace friends4::cli {
namespace {

// A job is large enough to be worth handing to a thread, and small enough to stay in the cache.
constexpr std::size_t job_bytes = 1 << 18;

class FileSolver {
 public:
  FileSolver(const std::string& file, const SolveOptions& options)
      : representation_(find_representation(options.representation)),
        input_(file),
        json_(options.json),
        threads_(options.threads != 0 ? options.threads : support::usable_cores().size()) {}

  /// The fast path, for as long as the text is plain: rows of capitals, with blank lines between
  /// boards. It is cut at blank lines, so all threads can parse. `bookmark_` gets the text left.
  void solve_while_plain() {
    std::string carried_over;  // The text after the last cut, which starts the next job.
    std::atomic<bool> all_plain = true;
    const auto take = [&](TextJob& job) {
      if (!all_plain || !input_.stream()) return false;
      job.buffer.resize(2 * job_bytes);
      const std::size_t carried = carried_over.copy(job.buffer.data(), job_bytes);
      const std::size_t added = input_.stream().read(&job.buffer[carried], job_bytes).gcount();
      job.text = std::string_view(job.buffer).substr(0, carried + added);
      const std::size_t cut = find_last_blank_line(job.text);
      carried_over = job.text.substr(cut);
      job.text = job.text.substr(0, cut);
      if (cut == 0) all_plain = false;  // There is no blank line to cut at.
      return cut != 0;
    };
    const auto finish = [&](const TextJob& job) {
      const bool earlier_job_was_not_plain = !bookmark_.unread.empty();
      if (earlier_job_was_not_plain) {
        bookmark_.unread += job.text;  // All later text is left to `solve_rest`.
        return;
      }
      support::write_stdout(job.answers);
      boards_read_ += job.boards;
      bookmark_.unread = job.text.substr(job.bytes_used);
      bookmark_.line += job.lines;
      if (job.boards != 0) bookmark_.last_board = job.last_board;
      if (!bookmark_.unread.empty()) all_plain = false;
    };
    run_in_order<TextJob>(
        threads_, take, [this](TextJob& job) { solve_plain_boards(job); }, finish);
    bookmark_.unread += carried_over;
  }

  /// The general path, from `bookmark_` on. One thread at a time parses, and all of them solve.
  void solve_rest() {
    BoardReader reader(input_.stream(), input_.name(), bookmark_);
    std::exception_ptr error;  // Rethrown after the answers to the boards before it are printed.
    const auto take = [&](BoardJob& job) {
      job = {};
      try {
        for (std::size_t bytes = 0; bytes < job_bytes && !error;) {
          std::optional<Board> board = reader.next();
          if (!board) break;
          ++boards_read_;
          require_fit(*board, boards_read_);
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
    std::string_view text;  // The part of `buffer` up to the cut.
    std::string answers;
    // The members below describe the plain boards that `text` starts with.
    std::size_t bytes_used = 0;
    long lines = 0;
    long boards = 0;
    std::optional<Board> last_board;
  };

  struct BoardJob {
    std::vector<Board> boards;
    std::string answers;
  };

  /// Returns where the last blank line starts, or 0 if there is none near the end.
  static std::size_t find_last_blank_line(std::string_view text) {
    for (std::size_t at = text.size(); at > 1 && text.size() - at < job_bytes; --at) {
      if (text[at - 2] == '\n' && (text[at - 1] == '\n' || text[at - 1] == '\r')) return at - 1;
    }
    return 0;
  }

  /// Solves `job.text` up to the first board that is not plain rows of capitals, or is too large.
  void solve_plain_boards(TextJob& job) const {
    job.answers.clear();
    job.lines = job.boards = 0;
    Board board = BoardWriter::blank();
    Board last = board;
    for (job.bytes_used = 0; job.bytes_used < job.text.size();) {
      const std::string_view rest = job.text.substr(job.bytes_used);
      if (rest.starts_with('\n') || rest.starts_with("\r\n")) {
        job.bytes_used += rest[0] == '\n' ? 1 : 2;
        ++job.lines;
        continue;
      }
      const text::PlainRows rows = text::find_plain_rows(rest);
      if (!representation_.fits(rows.size) || !rows.read(rest, board)) break;
      append_answer(job.answers, board);
      job.bytes_used += rows.bytes();
      job.lines += rows.size.rows;
      ++job.boards;
      std::swap(board, last);  // Keeps this board without a copy, in case the next read fails.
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
  long boards_read_ = 0;
};

}  // namespace

void solve_file(const std::string& file, const SolveOptions& options) {
  FileSolver solver(file, options);
  solver.solve_while_plain();
  solver.solve_rest();
}

}  // namespace friends4::cli
