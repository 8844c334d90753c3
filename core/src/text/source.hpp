// The text as a stream of bytes, and the fast path that finds plain rows in it.
#pragma once

#include <friends4/board.hpp>

#include <iosfwd>
#include <optional>
#include <utility>

#include "core/src/characters.hpp"

namespace friends4::text {

[[noreturn]] inline void refuse(long line, const std::string& cause) {
  throw InvalidBoard("line " + std::to_string(line) + " " + cause);
}

struct Place {
  long line = 1;
  long column = 1;
};

/// Where the reader resumes, after its caller has read the start of the text by the fast path.
struct Bookmark {
  std::string unread = {};  ///< These bytes have been taken from the stream already.
  long line = 1;
  std::optional<Board> last_board = {};
};

/// Buffers a stream as UTF-8, a chunk at a time, and tracks the line and column. Converts UTF-16.
class Source {
 public:
  static constexpr std::size_t max_line_bytes = 1 << 16;  ///< Ample for 4096 quoted, spaced cells.

  Source(std::istream& input, const Bookmark& start)
      : input_(input), undecoded_(start.unread), place_{.line = start.line} {}

  /// Returns at least `wanted` unread bytes, or all that are left. The next peek invalidates them.
  std::string_view peek(std::size_t wanted) {
    while (buffer_.size() - position_ < wanted && !ended_) read_chunk();
    return std::string_view(buffer_).substr(position_);
  }
  bool at_end() { return peek(1).empty(); }

  [[nodiscard]] Place place() const { return place_; }
  /// Returns the rest of the line without its ending, cut off at `max_line_bytes`.
  std::string_view peek_line();

  void skip_in_line(std::size_t bytes) {
    place_.column += character_count(std::string_view(buffer_).substr(position_, bytes));
    position_ += bytes;
  }
  void skip_line();
  void skip_lines(long count, std::size_t total_bytes) {
    position_ += total_bytes;
    place_ = {place_.line + count, 1};
  }

 private:
  void read_chunk();

  std::istream& input_;
  std::string_view encoding_;
  std::string undecoded_;  // Bytes that wait to be decoded, such as half a character.
  bool ended_ = false;
  std::string buffer_;
  std::size_t position_ = 0;
  Place place_;
};

/// What the fast path reads: two or more rows of capitals, of one width, up to a blank or the end.
struct PlainRows {
  Size size;                     ///< It is 0x0 if the text does not start with such rows.
  std::size_t stride = 0;        ///< The bytes of a row with its line ending.
  bool needs_more_text = false;  ///< The text was too short to tell where the rows end.

  [[nodiscard]] std::size_t bytes() const { return size.rows * stride; }
  /// Fills `board`. Returns false, leaving it invalid, if there are no rows or a cell is not A-Z.
  bool read(std::string_view text, Board& board) const;
};

/// Measures the plain rows that `text` starts with, by their first bytes and line endings alone.
PlainRows find_plain_rows(std::string_view text);

}  // namespace friends4::text
