#pragma once

#include <friends4/board.hpp>

#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace friends4 {

namespace text {
struct Bookmark;
}

/// Streams boards from text, holding one at a time. docs/formats.md lists the forms that it reads.
class BoardReader {
 public:
  /// `name` starts each error message. `input` must outlive the reader.
  BoardReader(std::istream& input, std::string name);
  /// For friends4's own programs.
  BoardReader(std::istream& input, std::string name, const text::Bookmark& start);
  BoardReader(BoardReader&& other) noexcept;
  BoardReader& operator=(BoardReader&& other) noexcept;
  ~BoardReader();

  /// Nothing after the last board. Throws InvalidBoard on text that is bad, has two readings, or
  /// has no board.
  std::optional<Board> next();

  /// Hears what a line was taken for, such as "comment" or "board 2". A later word on a line
  /// replaces an earlier one. Within program text, it hears only of the lines that have rows.
  using Listener = std::function<void(long line, std::string_view what)>;
  void explain_to(Listener listener);

 private:
  class Parser;
  std::unique_ptr<Parser> parser_;
};

/// Throws InvalidBoard.
std::vector<Board> parse_boards(std::string_view text);

}  // namespace friends4
