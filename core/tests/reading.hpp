// What the tests of the reader share.
#pragma once

#include <friends4/friends4.hpp>

#include <gmock/gmock.h>

#include <sstream>

namespace friends4 {

// The boards as "AB/CD EF/GH", or the error.
inline std::string read(const std::string& text) {
  std::string found;
  try {
    for (const Board& board : parse_boards(text)) {
      if (!found.empty()) found.back() = ' ';
      for (const std::string& row : board.to_rows()) found += row + '/';
    }
  } catch (const InvalidBoard& error) {
    return error.what();
  }
  found.pop_back();
  return found;
}

inline void expect_all_read_as(const std::string& boards, const std::vector<std::string>& texts) {
  for (const std::string& text : texts) EXPECT_EQ(read(text), boards) << text;
}

inline void expect_errors(const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& [text, message] : cases)
    EXPECT_THAT(read(text), testing::HasSubstr(message)) << text;
}

}  // namespace friends4
