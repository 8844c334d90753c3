#include "source.hpp"

#include <friends4/board.hpp>

#include <algorithm>
#include <istream>

#include "characters.hpp"

namespace friends4::text {
namespace {

constexpr std::size_t chunk_size = 1 << 16;

std::size_t line_length(std::string_view text) {
  text = text.substr(0, text.find('\n'));
  return std::min(text.find('\r'), text.size());
}

}  // namespace

Source::Source(std::istream& input) : input_(input) {}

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
  if (!input_) return;
  buffer_.erase(0, position_);
  position_ = 0;
  while (input_ && buffer_.size() < wanted) {
    const std::size_t start = buffer_.size();
    buffer_.resize(start + chunk_size);
    input_.read(&buffer_[start], chunk_size);
    if (input_.bad())
      throw InvalidBoard("reading failed after line " + std::to_string(place_.line));
    buffer_.resize(start + input_.gcount());
    if (encoding_ == Encoding::unknown) detect_encoding();
    if (encoding_ != Encoding::utf8) convert_from_utf16(start);
  }
}

// By the byte order mark, or else by the zero half of an ASCII character.
void Source::detect_encoding() {
  encoding_ = Encoding::utf8;
  if (buffer_.size() < 2) return;
  if (buffer_.starts_with("\xFF\xFE") || buffer_[1] == 0) encoding_ = Encoding::utf16_little;
  if (buffer_.starts_with("\xFE\xFF") || buffer_[0] == 0) encoding_ = Encoding::utf16_big;
}

// Surrogates are not joined: such characters are never cells, only parts of titles.
void Source::convert_from_utf16(std::size_t start) {
  const std::string units = buffer_.substr(start);
  if (units.size() % 2 != 0) throw InvalidBoard("the UTF-16 text ends in half a character");
  buffer_.resize(start);
  const std::size_t high = encoding_ == Encoding::utf16_little ? 1 : 0;
  const auto append = [this](unsigned byte) { buffer_ += static_cast<char>(byte); };
  for (std::size_t at = 0; at < units.size(); at += 2) {
    const unsigned code = static_cast<unsigned char>(units[at + high]) * 256U +
                          static_cast<unsigned char>(units[at + 1 - high]);
    if (code < 0x80) {
      append(code);
      continue;
    }
    if (code < 0x800) {
      append(0xC0 | (code >> 6));
    } else {
      append(0xE0 | (code >> 12));
      append(0x80 | ((code >> 6) & 0x3F));
    }
    append(0x80 | (code & 0x3F));
  }
}

}  // namespace friends4::text
