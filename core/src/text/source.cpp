#include "source.hpp"

#include <istream>

#include "core/src/cells.hpp"
#include "core/support/encoding.hpp"

namespace friends4::text {

std::string_view Source::peek_line() {
  // Peek in growing steps. Otherwise, if lines end in CR alone, each search would scan the buffer.
  for (std::size_t wanted = 256;; wanted *= 4) {
    std::string_view text = peek(wanted).substr(0, wanted);
    text = text.substr(0, text.find('\n'));
    text = text.substr(0, text.find('\r'));
    if (text.size() < wanted || wanted == max_line_bytes) return text;
  }
}

void Source::skip_line() {
  for (std::size_t length = 0; (length = peek_line().size()) != 0;) position_ += length;
  if (!at_end()) skip_lines(1, line_ending_length(peek(3)));
}

void Source::read_chunk() {
  constexpr std::size_t chunk_size = 1 << 16;
  const std::size_t kept = undecoded_.size();
  undecoded_.resize(kept + chunk_size);
  ended_ = !input_.read(&undecoded_[kept], chunk_size);
  if (input_.bad()) refuse(place_.line, "is the last that could be read");
  undecoded_.resize(kept + input_.gcount());

  // Detect the encoding once. A start past line 1 continues plain rows, which were UTF-8.
  if (encoding_.empty()) encoding_ = place_.line > 1 ? utf8 : encoding_of(undecoded_);
  buffer_.erase(0, std::exchange(position_, 0));  // Drop the text that has been read.
  std::string_view rest = undecoded_;  // `decode` leaves only an incomplete character in `rest`.
  buffer_ +=
      encoding_ == utf8 ? std::exchange(rest, "") : std::string_view(decode(rest, encoding_));
  undecoded_ = rest;
  if (ended_ && !undecoded_.empty()) throw InvalidBoard("the UTF-16 text ends in half a character");
}

PlainRows find_plain_rows(std::string_view text) {
  const std::size_t stride = text.substr(0, max_side + 2).find('\n') + 1;  // 2 is for CR LF.
  if (stride < 2) return {};  // The first line is empty, or its end is not in sight.
  const bool crlf = text[stride - 2] == '\r';
  Size size{0, static_cast<int>(stride) - (crlf ? 2 : 1)};
  for (; text.size() >= stride && is_upper(text[0]) && size.rows < max_side; ++size.rows) {
    if (text[stride - 1] != '\n' || (crlf && text[stride - 2] != '\r')) return {};
    text.remove_prefix(stride);
  }
  const bool at_blank_or_end = text.empty() || is_one_of(text[0], "\r\n");
  if (!at_blank_or_end || size.rows < 2 || size.columns > max_side) size = {};
  return {.size = size, .stride = stride, .needs_more_text = text.size() < stride};
}

bool PlainRows::read(std::string_view text, Board& board) const {
  return size.rows != 0 &&
         best_rows_build().from_text(text.data(), stride, size, BoardWriter::write(board, size));
}

}  // namespace friends4::text
