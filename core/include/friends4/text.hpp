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
  /// Resumes a text that was partly read. For friends4's own programs only.
  BoardReader(std::istream& input, std::string name, const text::Bookmark& start);
  BoardReader(BoardReader&& other) noexcept;
  BoardReader& operator=(BoardReader&& other) noexcept;
  ~BoardReader();

  /// Returns the next board, or nullopt after the last. Throws InvalidBoard if the text is
  /// malformed or ambiguous, or has no board at all.
  std::optional<Board> next();

  /// Is told how each line was read, such as "comment" or "board 2". A later call for the same line
  /// replaces an earlier one. In source code, it is called only for the lines that have rows.
  using Listener = std::function<void(long line, std::string_view what)>;
  void explain_to(Listener listener);

 private:
  class Parser;
  std::unique_ptr<Parser> parser_;
};

/// Throws InvalidBoard.
std::vector<Board> parse_boards(std::string_view text);

}  // namespace friends4
