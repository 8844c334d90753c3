#include "encoding.hpp"

#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <system_error>

namespace friends4 {

std::string_view encoding_of(std::string_view start) {
  if (start.size() < 2) return utf8;
  if (start.starts_with("\xFE\xFF") || start[0] == 0) return "UTF-16BE";
  return start.starts_with("\xFF\xFE") || start[1] == 0 ? "UTF-16LE" : utf8;
}

std::string decode(std::string_view& bytes, std::string_view encoding) {
  std::string text;
  std::string buffer(3 * bytes.size(), 0);  // No byte grows to more than three.
  iconv_t converter = iconv_open("UTF-8", std::string(encoding).c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw std::system_error(errno, std::generic_category(), "iconv_open");
  for (bool stuck = true; stuck;) {
    char* from = const_cast<char*>(bytes.data());
    char* to = buffer.data();
    std::size_t unread = bytes.size();
    std::size_t room = buffer.size();
    stuck = iconv(converter, &from, &unread, &to, &room) == SIZE_MAX && errno == EILSEQ;
    text.append(buffer.data(), to).append(stuck ? "\uFFFD" : "");
    bytes = std::string_view(from, unread).substr(!stuck ? 0 : encoding == utf8 ? 1 : 2);
  }
  iconv_close(converter);
  return text;
}

std::string decode_file(std::string_view bytes) {
  std::string text = decode(bytes, encoding_of(bytes));
  return text.erase(0, text.starts_with("\uFEFF") ? 3 : 0);
}

}  // namespace friends4
