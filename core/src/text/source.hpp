#pragma once

#include <cstddef>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <friends4/board.hpp>

namespace friends4::text {

struct Place {
  long line = 1;
  long column = 1;
};

/// A stream as UTF-8, through a window of bounded size. UTF-16 is converted as it comes.
class Source {
 public:
  /// Far more than 4096 cells need, however they are quoted and spaced.
  static constexpr std::size_t longest_line = 1 << 16;

  explicit Source(std::istream& input);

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
  void skip_lines(long count, std::size_t bytes);

  [[nodiscard]] Place place() const { return place_; }

 private:
  void fill(std::size_t wanted);

  std::istream& input_;
  std::string_view encoding_;
  std::string undecoded_;  // The start of a character that the last chunk cut in two.
  std::string buffer_;
  std::size_t position_ = 0;
  Place place_;
};

/// The fast path: two or more equal rows of capitals, up to a blank line or the end. For any other
/// text it reads nothing, and leaves the reading and the errors to the tolerant path.
std::optional<Board> read_plain_rows(Source& source, std::vector<Cell>& scratch);

}  // namespace friends4::text
