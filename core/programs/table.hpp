#pragma once

#include <string>
#include <vector>

namespace friends4::programs {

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

/// Text that Markdown shows as it is.
std::string markdown_text(std::string_view text);

}  // namespace friends4::programs
