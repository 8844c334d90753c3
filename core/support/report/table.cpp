#include "table.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

namespace friends4::support {
namespace {

// Counts terminal columns. fmt pads by columns, so pad the text to its size in bytes and subtract.
std::size_t display_width(std::string_view text) {
  const auto padding =
      static_cast<long>(fmt::formatted_size("{:{}}", text, text.size()) - text.size());
  // fmt wrongly gives a column to a combining accent (first byte 0xCC), as in macOS's file names.
  return std::max<long>(std::ssize(text) - padding - std::ranges::count(text, '\xCC'), 0);
}

}  // namespace

Table::Table(const std::vector<std::string>& headings) : rows_(1) {
  for (const std::string& heading : headings) {
    const bool has_alignment = heading.starts_with('>') || heading.starts_with('<');
    aligns_right_.push_back(heading.starts_with('>'));
    rows_[0].cells.push_back(printable(heading.substr(has_alignment ? 1 : 0)));
  }
}

void Table::add(std::vector<std::string> cells, const std::string& group) {
  cells.resize(aligns_right_.size());
  for (std::string& cell : cells) cell = printable(cell);
  rows_.push_back({std::move(cells), group});
}

std::string Table::text(bool shows_all) const {
  constexpr int largest_shown_group = 8;
  std::map<std::string, int> hidden_groups;  // With the number of rows in each.
  for (const Row& row : rows_) ++hidden_groups[row.group];
  std::erase_if(hidden_groups, [&](const auto& name_and_size) {
    return shows_all || name_and_size.first.empty() || name_and_size.second <= largest_shown_group;
  });
  std::vector<Row> rows = rows_;
  std::erase_if(rows, [&](const Row& row) { return hidden_groups.contains(row.group); });
  if (rows.size() == 1 && !hidden_groups.empty()) rows.clear();  // Only the headings are left.
  std::string text = aligned_text(rows);
  for (const auto& [group, count] : hidden_groups)
    text += fmt::format("({} {}; --details lists them)\n", count, group);
  return text;
}

std::string Table::aligned_text(const std::vector<Row>& rows) const {
  std::vector<std::size_t> widths(aligns_right_.size());
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < widths.size(); ++column)
      widths[column] = std::max(widths[column], display_width(row.cells[column]));
  }
  std::string text;
  for (const Row& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < widths.size(); ++column) {
      const std::string& cell = row.cells[column];
      const std::string padding(widths[column] - display_width(cell), ' ');
      line += aligns_right_[column] ? padding + cell : cell + padding;
      if (widths[column] > 0) line += "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + '\n';
  }
  return text;
}

std::string Table::markdown() const {
  const auto line_of = [](const Row& row) {
    std::string line;
    for (const std::string& cell : row.cells) line += fmt::format("| {} ", markdown_text(cell));
    return line + "|\n";
  };
  std::string head = line_of(rows_.front());
  for (const bool right : aligns_right_) head += right ? "|--:" : "|---";
  head += "|\n";

  std::map<std::string, std::string> lines_by_group;
  for (auto row = rows_.begin() + 1; row != rows_.end(); ++row)
    lines_by_group[row->group] += line_of(*row);
  constexpr std::size_t most_bytes = 800'000;  // GitHub refuses a job summary of over 1 MB.
  std::string text;
  for (auto& [group, lines] : lines_by_group) {
    const auto count = std::ranges::count(lines, '\n');
    const std::size_t room = most_bytes - std::min(text.size(), most_bytes);
    constexpr const char* notice = "| The rest are in --json and --html |\n";
    if (lines.size() > room) lines = lines.substr(0, lines.rfind('\n', room) + 1) + notice;
    text += group.empty() ? head + lines
                          : fmt::format("\n<details><summary>{} {}</summary>\n\n{}{}\n</details>\n",
                                        count, markup_text(group), head, lines);
  }
  return text;
}

Markup Table::html() const {
  Markup lines;
  for (const Row& row : rows_) {
    const char* const tag = &row == &rows_.front() ? "th" : "td";
    Markup cells;
    for (std::size_t column = 0; column < row.cells.size(); ++column)
      cells += markup(R"(<{0} class="{1}">{2}</{0}>)", tag, aligns_right_[column] ? "right" : "",
                      row.cells[column]);
    lines += markup("<tr>{}</tr>\n", cells);
  }
  return markup(R"(<div class="table"><table>{}</table></div>)", lines);
}

std::string list_in_words(const std::vector<std::string>& items) {
  if (items.size() < 2) return items.empty() ? "" : items[0];
  return fmt::format("{} and {}", fmt::join(items.begin(), items.end() - 1, ", "), items.back());
}

}  // namespace friends4::support
