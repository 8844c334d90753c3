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

/// Says where a reader takes over from a caller that has read only plain rows.
struct Bookmark {
  std::string unread = {};  ///< These bytes have been taken from the stream already.
  long line = 1;
  std::optional<Board> last_board = {};
};

/// Shows a stream as UTF-8, through a window of bounded size. UTF-16 is converted as it comes.
class Source {
 public:
  /// This is far more than 4096 cells need, however they are quoted and spaced.
  static constexpr std::size_t longest_line = 1 << 16;

  Source(std::istream& input, const Bookmark& start)
      : input_(input), undecoded_(start.unread), place_{.line = start.line} {}

  /// Returns at least `wanted` bytes of the unread text, unless the input ends first. The view
  /// holds until the next call that looks ahead.
  std::string_view ahead(std::size_t wanted) {
    while (buffer_.size() - position_ < wanted && !ended_) read_chunk();
    return std::string_view(buffer_).substr(position_);
  }
  bool at_end() { return ahead(1).empty(); }

  [[nodiscard]] Place place() const { return place_; }
  /// Returns the rest of the line without its ending, cut off at `longest_line`.
  std::string_view line();

  /// Skips bytes within a line.
  void skip(std::size_t bytes) {
    place_.column += character_count(std::string_view(buffer_).substr(position_, bytes));
    position_ += bytes;
  }
  /// Skips the rest of the line and its ending.
  void skip_line();
  /// Skips `count` lines that take `bytes` in all.
  void skip_lines(long count, std::size_t bytes) {
    position_ += bytes;
    place_ = {place_.line + count, 1};
  }

 private:
  void read_chunk();

  std::istream& input_;
  std::string_view encoding_;
  std::string undecoded_;  // A chunk may end in the middle of a character.
  bool ended_ = false;
  std::string buffer_;
  std::size_t position_ = 0;
  Place place_;
};

/// The fast path reads two or more rows of capitals, of one width, up to a blank line or the end.
/// It leaves any other text, and all errors, to the tolerant path.
struct PlainRows {
  Size size;  ///< It is 0x0 if the text does not start with such rows.
  std::size_t stride = 0;
  bool may_go_on = false;  ///< The text was too short to tell where the rows end.

  [[nodiscard]] std::size_t bytes() const { return size.rows * stride; }
  /// Returns false, and leaves `board` invalid, unless the rows are there and have only capitals.
  bool read(std::string_view text, Board& board) const;
};

PlainRows find_plain_rows(std::string_view text);

}  // namespace friends4::text
