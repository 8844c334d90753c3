#include "source.hpp"

#include <friends4/board.hpp>

#include <algorithm>
#include <istream>
#include <utility>

#include "characters.hpp"
#include "core/src/encoding.hpp"

namespace friends4::text {
namespace {

constexpr std::size_t chunk_size = 1 << 16;

std::size_t line_length(std::string_view text) {
  text = text.substr(0, text.find('\n'));
  return std::min(text.find('\r'), text.size());
}

}  // namespace

Source::Source(std::istream& input, const Bookmark& start)
    : input_(input),
      encoding_(start.line > 1 ? utf8 : ""),
      undecoded_(start.unread),
      place_{.line = start.line} {}

std::string_view Source::line() {
  // Widening in steps keeps the cost in proportion to the line, also where lines end in a bare CR.
  for (std::size_t wanted = 256;; wanted *= 4) {
    const std::string_view text = ahead(wanted).substr(0, wanted);
    const std::size_t length = line_length(text);
    if (length < wanted || wanted == longest_line) return text.substr(0, length);
  }
}

void Source::skip(std::size_t bytes) {
  place_.column += character_count(std::string_view(buffer_).substr(position_, bytes));
  position_ += bytes;
}

void Source::skip_line() {
  for (std::size_t length = 0; (length = line().size()) != 0;) position_ += length;
  // CR CR LF is a CRLF file that was converted a second time.
  for (const std::string_view ending : {"\r\r\n", "\r\n", "\n", "\r"}) {
    if (ahead(ending.size()).starts_with(ending)) {
      skip_lines(1, ending.size());
      return;
    }
  }
}

void Source::skip_lines(long count, std::size_t bytes) {
  position_ += bytes;
  place_ = {.line = place_.line + count, .column = 1};
}

void Source::fill(std::size_t wanted) {
  if (ended_) return;
  buffer_.erase(0, position_);
  position_ = 0;
  while (!ended_ && buffer_.size() < wanted) {
    const std::size_t start = buffer_.size();
    const std::size_t end = buffer_.append(std::exchange(undecoded_, {})).size();
    buffer_.resize(end + chunk_size);
    ended_ = !input_.read(&buffer_[end], chunk_size);
    if (input_.bad())
      throw InvalidBoard("reading failed after line " + std::to_string(place_.line));
    buffer_.resize(end + input_.gcount());
    if (encoding_.empty()) encoding_ = encoding_of(buffer_);
    if (encoding_ == utf8) continue;
    const std::string bytes = buffer_.substr(start);
    std::string_view rest = bytes;
    buffer_.replace(start, std::string::npos, decode(rest, encoding_));
    undecoded_ = rest;
    if (ended_ && !rest.empty()) throw InvalidBoard("the UTF-16 text ends in half a character");
  }
}

}  // namespace friends4::text
