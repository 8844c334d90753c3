#include "programs/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "programs/terminal.hpp"

namespace friends4::programs {
namespace {

// Hangul and other three-byte characters from U+3000 on take two columns.
std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for (const unsigned char byte : text) width += byte >= 0xE3 ? 2 : (byte & 0xC0) == 0x80 ? 0 : 1;
  return width;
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
      line += to_right_[column] ? padding + row[column] : row[column] + padding;
      line += "  ";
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

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (c == '<' || c == '>' || c == '&') {
      escaped += c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;";
      continue;
    }
    if (std::string_view("\\`*_[]|~#!$@").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

}  // namespace friends4::programs
