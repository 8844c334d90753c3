// Any bytes as a board within the contest's limits: rows, columns, colours, the first letter, and
// then the cells, repeated as needed. Missing bytes count as 0.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace friends4::fuzz {

inline std::vector<std::string> decode_contest_rows(std::string_view bytes) {
  const auto byte = [&](std::size_t index) {
    return index < bytes.size() ? static_cast<unsigned char>(bytes[index]) : 0;
  };
  const std::size_t cell_bytes = bytes.size() > 4 ? bytes.size() - 4 : 1;
  std::vector<std::string> rows(2 + byte(0) % 29, std::string(2 + byte(1) % 29, 'A'));
  std::size_t next = 0;
  for (std::string& row : rows) {
    for (char& cell : row)
      cell = static_cast<char>('A' +
                               (byte(3) + byte(4 + next++ % cell_bytes) % (1 + byte(2) % 26)) % 26);
  }
  return rows;
}

inline std::string encode_contest_rows(const std::vector<std::string>& rows) {
  std::string bytes{static_cast<char>(rows.size() - 2), static_cast<char>(rows[0].size() - 2), 25,
                    0};
  for (const std::string& row : rows) {
    for (const char cell : row) bytes += static_cast<char>(cell - 'A');
  }
  return bytes;
}

}  // namespace friends4::fuzz
