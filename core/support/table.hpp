// Items set out as a table, or as a list in a sentence.
#pragma once

#include <string>
#include <vector>

namespace friends4::support {

class Table {
 public:
  /// A heading that starts with '>' is of a column that is set to the right.
  explicit Table(const std::vector<std::string>& headings);

  /// Missing cells are blank.
  void add(std::vector<std::string> cells);

  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string markdown() const;

 private:
  std::vector<bool> to_right_;
  std::vector<std::vector<std::string>> rows_;
};

/// "a", "a and b", "a, b and c"
std::string list_in_words(const std::vector<std::string>& items);

}  // namespace friends4::support
