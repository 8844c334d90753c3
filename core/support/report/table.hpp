// Items set out as a table, or as a list in a sentence.
#pragma once

#include <string>
#include <vector>

#include "markup.hpp"

namespace friends4::support {

class Table {
 public:
  /// A heading that starts with '>' aligns its column to the right, and '<' to the left, which is
  /// the default. Put '<' before a heading from the user, in case that starts with '>' or '<'.
  explicit Table(const std::vector<std::string>& headings);

  /// Missing cells are blank. Text and Markdown may fold the rows of a `group` into "12 GROUP".
  void add(std::vector<std::string> cells, const std::string& group = "");

  /// Unless `shows_all` is set, each group of more than 8 rows becomes a line with its count.
  [[nodiscard]] std::string text(bool shows_all = true) const;
  /// Folds each group into a <details>. Drops the rows that would not fit in a GitHub job summary.
  [[nodiscard]] std::string markdown() const;
  [[nodiscard]] Markup html() const;

 private:
  struct Row {
    std::vector<std::string> cells;
    std::string group;
  };

  [[nodiscard]] std::string aligned_text(const std::vector<Row>& rows) const;

  std::vector<bool> aligns_right_;
  std::vector<Row> rows_;  // The headings first.
};

inline const std::string total_row = "in all";

/// Orders rows by their names, but with the total last.
struct TotalLast {
  bool operator()(const std::string& one, const std::string& other) const {
    return std::pair(one == total_row, one) < std::pair(other == total_row, other);
  }
};

/// "a", "a and b", "a, b and c"
std::string list_in_words(const std::vector<std::string>& items);

}  // namespace friends4::support
