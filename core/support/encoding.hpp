// Bytes to UTF-8, for every file that friends4 reads. It is a header alone, so that the library can
// share it without linking the programs' code.
#pragma once

#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>

namespace friends4 {

inline constexpr std::string_view utf8 = "UTF-8";

/// Guesses a file's encoding from its first bytes, and returns iconv's name for it. UTF-16 is known
/// by its byte order mark, or by the zero byte that it gives an ASCII character.
inline std::string_view encoding_of(std::string_view start) {
  if (start.size() < 2) return utf8;
  if (start.starts_with("\xFE\xFF") || start[0] == 0) return "UTF-16BE";
  return start.starts_with("\xFF\xFE") || start[1] == 0 ? "UTF-16LE" : utf8;
}

/// Returns `bytes` as UTF-8, and consumes them, except for an incomplete last character. Invalid
/// bytes become U+FFFD, so comments in another encoding, such as CP949, do no harm.
inline std::string decode(std::string_view& bytes, std::string_view encoding) {
  iconv_t converter = iconv_open("UTF-8", std::string(encoding).c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw std::system_error(errno, std::generic_category(), "iconv_open");
  const std::size_t code_unit_size = encoding == utf8 ? 1 : 2;
  std::string text;
  std::string buffer(3 * bytes.size(), 0);  // No byte grows to more than three.
  for (;;) {
    char* from = const_cast<char*>(bytes.data());
    char* to = buffer.data();
    std::size_t unread = bytes.size();
    std::size_t room = buffer.size();
    const bool met_invalid_byte =
        iconv(converter, &from, &unread, &to, &room) == SIZE_MAX && errno == EILSEQ;
    text.append(buffer.data(), to);
    bytes = std::string_view(from, unread);
    if (!met_invalid_byte) break;
    text += "\uFFFD";
    bytes.remove_prefix(code_unit_size);
  }
  iconv_close(converter);
  return text;
}

/// Converts a whole file to UTF-8, and drops its byte order mark.
inline std::string decode_file(std::string_view bytes) {
  constexpr std::string_view byte_order_mark = "\uFEFF";
  std::string text = decode(bytes, encoding_of(bytes));
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  return text;
}

}  // namespace friends4
