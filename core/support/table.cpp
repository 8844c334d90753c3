#include "table.hpp"

#include <fmt/format.h>  // With core.h alone, clang cannot link formatted_size of a g++-built fmt.

#include <algorithm>

#include "quoting.hpp"

namespace friends4::support {
namespace {

// fmt knows which characters take two columns, and shows it in how much it pads.
std::size_t display_width(std::string_view text) {
  const auto padding =
      static_cast<long>(fmt::formatted_size("{:{}}", text, text.size()) - text.size());
  // fmt gives a cell to each combining accent, as in the names of files from a Mac.
  return std::max<long>(std::ssize(text) - padding - std::ranges::count(text, '\xCC'), 0);
}

}  // namespace

Table::Table(const std::vector<std::string>& headings) : rows_(1) {
  for (const std::string& heading : headings) {
    to_right_.push_back(heading.starts_with('>'));
    rows_[0].push_back(heading.substr(to_right_.back() ? 1 : 0));
  }
}

void Table::add(std::vector<std::string> cells) {
  cells.resize(to_right_.size());
  for (std::string& cell : cells) cell = printable(cell);
  rows_.push_back(std::move(cells));
}

std::string Table::text() const {
  std::vector<std::size_t> widths(to_right_.size());
  for (const auto& row : rows_) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], display_width(row[column]));
    }
  }
  std::string text;
  for (const auto& row : rows_) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - display_width(row[column]), ' ');
      line += (to_right_[column] ? padding + row[column] : row[column] + padding) + "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + '\n';
  }
  return text;
}

std::string Table::markdown() const {
  std::string text;
  for (const auto& row : rows_) {
    for (const std::string& cell : row) text += fmt::format("| {} ", markdown_text(cell));
    text += "|\n";
    if (&row != &rows_.front()) continue;
    for (const bool right : to_right_) text += right ? "|--:" : "|---";
    text += "|\n";
  }
  return text;
}

std::string list_in_words(const std::vector<std::string>& items) {
  std::string text;
  for (std::size_t index = 0; index < items.size(); ++index) {
    text += (index == 0 ? "" : index + 1 == items.size() ? " and " : ", ") + items[index];
  }
  return text;
}

}  // namespace friends4::support
