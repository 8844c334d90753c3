// Bytes to UTF-8, for every file that friends4 reads.
#pragma once

#include <string>
#include <string_view>

namespace friends4 {

inline constexpr std::string_view utf8 = "UTF-8";

/// iconv's name for the encoding of a file that starts so. UTF-16 shows in its byte order mark, or
/// in the zero half of an ASCII character.
std::string_view encoding_of(std::string_view start);

/// Takes all whole characters from `bytes`. What is not a character becomes U+FFFD, so comments in
/// another encoding, such as CP949, do no harm.
std::string decode(std::string_view& bytes, std::string_view encoding);

/// A whole file, without its byte order mark.
std::string decode_file(std::string_view bytes);

}  // namespace friends4
