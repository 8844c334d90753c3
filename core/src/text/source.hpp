#pragma once

#include <friends4/board.hpp>

#include <iosfwd>
#include <optional>
#include <utility>

namespace friends4::text {

[[noreturn]] inline void refuse(long line, const std::string& cause) {
  throw InvalidBoard("line " + std::to_string(line) + " " + cause);
}

struct Place {
  long line = 1;
  long column = 1;
};

/// Where a reader takes over from one who has read only plain rows.
struct Bookmark {
  std::string unread = {};  ///< Taken from the stream already.
  long line = 1;
  std::optional<Board> last_board = {};
};

/// A stream as UTF-8, through a window of bounded size. UTF-16 is converted as it comes.
class Source {
 public:
  /// Far more than 4096 cells need, however they are quoted and spaced.
  static constexpr std::size_t longest_line = 1 << 16;

  Source(std::istream& input, const Bookmark& start);

  /// The unread text: at least `wanted` bytes of it, unless the input ends first. The view holds
  /// until the next call that looks ahead.
  std::string_view ahead(std::size_t wanted) {
    if (buffer_.size() - position_ < wanted) fill(wanted);
    return std::string_view(buffer_).substr(position_);
  }
  bool at_end() { return ahead(1).empty(); }

  /// The rest of the line without its ending, cut off at `longest_line`.
  std::string_view line();
  /// Passes bytes within a line.
  void skip(std::size_t bytes);
  /// Passes the rest of the line and its ending.
  void skip_line();
  /// Passes `count` lines that take `bytes` in all.
  void skip_lines(long count, std::size_t bytes) {
    position_ += bytes;
    place_ = {place_.line + count, 1};
  }

  [[nodiscard]] Place place() const { return place_; }

 private:
  void fill(std::size_t wanted);
  void read_chunk();
  void decode_what_is_whole();

  std::istream& input_;
  std::string_view encoding_;
  std::string undecoded_;  // Such as the start of a character that a chunk cut in two.
  bool ended_ = false;
  std::string buffer_;
  std::size_t position_ = 0;
  Place place_;
};

/// The fast path: two or more equal rows of capitals, up to a blank line or the end. Any other text
/// is left to the tolerant path, with its errors.
struct PlainRows {
  Size size;  ///< No rows if the text does not start so.
  std::size_t stride = 0;
  bool may_go_on = false;  ///< More text could change this.

  [[nodiscard]] std::size_t bytes() const { return size.rows * stride; }
  /// False unless the rows are there and have only capitals. `board` is then no valid board.
  bool read(std::string_view text, Board& board) const;
};

PlainRows find_plain_rows(std::string_view text);

}  // namespace friends4::text
