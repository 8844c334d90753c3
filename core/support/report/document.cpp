#include "document.hpp"

#include <algorithm>

#include "page_style.hpp"

namespace friends4::support {
namespace {

std::string with_spaces(std::string key) {
  std::ranges::replace(key, '_', ' ');
  return key;
}

}  // namespace

void Document::headline(const std::string& sentence) {
  title = sentence.substr(0, sentence.find_last_not_of('.') + 1);
  blocks_.push_back({Kind::headline, sentence});
}

void Document::quote(std::string lines, std::string in_colour) {
  lines.erase(lines.find_last_not_of('\n') + 1);
  in_colour.erase(in_colour.find_last_not_of('\n') + 1);
  if (!lines.empty()) blocks_.push_back({Kind::quote, std::move(lines), std::move(in_colour)});
}

void Document::add(Table table, Markup figure) {
  blocks_.push_back({.kind = Kind::table, .table = std::move(table), .figure = std::move(figure)});
}

void Document::add(const Document& part) {
  blocks_.insert(blocks_.end(), part.blocks_.begin(), part.blocks_.end());
}

void Document::add_details(const Document& part) {
  for (Block block : part.blocks_) {
    block.is_detail = true;
    blocks_.push_back(std::move(block));
  }
}

bool Document::Block::needs_blank_line_after(const Block& above) const {
  if (kind == Kind::item || above.kind == Kind::heading) return false;
  return !is_sentence() || !above.is_sentence();
}

std::string Document::text(bool in_colour) const {
  std::string all;
  const Block* above = nullptr;
  for (const Block& block : blocks_) {
    if (block.kind == Kind::figure || (block.is_detail && !shows_details)) continue;
    if (above != nullptr && block.needs_blank_line_after(*above)) all += '\n';
    above = &block;
    if (block.kind == Kind::table) {
      all += block.table->text(shows_details);
    } else if (block.kind == Kind::quote) {
      all += in_colour && !block.in_colour.empty() ? block.in_colour : printable_lines(block.text);
      all += '\n';
    } else {
      all += (block.kind == Kind::item ? "- " : "") + printable(block.text) + '\n';
    }
  }
  return all;
}

// This is the order for Markdown and HTML. They leave out the headline, which is their title.
std::vector<Document::Block> Document::blocks_with_summaries_first() const {
  std::vector<Block> blocks = blocks_;
  std::erase_if(blocks, [](const Block& block) { return block.kind == Kind::headline; });
  std::stable_partition(blocks.begin(), blocks.end(),
                        [](const Block& block) { return block.kind == Kind::summary; });
  return blocks;
}

std::string Document::Block::markdown() const {
  if (kind == Kind::figure) return "";
  if (kind == Kind::table) return '\n' + table->markdown();
  if (kind == Kind::quote) {
    std::string fence = "```";  // It must be longer than any run of backticks in the text.
    while (text.find(fence) != std::string::npos) fence += '`';
    return fmt::format("\n{0}\n{1}\n{0}\n", fence, printable_lines(text));
  }
  if (kind == Kind::heading) return fmt::format("\n#### {}\n", markdown_text(text));
  return fmt::format("\n{}{}\n", kind == Kind::item ? "- " : "", markdown_text(text));
}

std::string Document::markdown() const {
  std::string all = fmt::format("### {}\n", markdown_text(title));
  for (const Block& block : blocks_with_summaries_first()) all += block.markdown();
  if (!origin.empty()) all += "\n<details><summary>What made this</summary>\n\n";
  for (const auto& [key, value] : origin)
    all += fmt::format("- {}: {}\n", markdown_text(with_spaces(key)), markdown_text(value));
  return all + (origin.empty() ? "\n" : "\n</details>\n\n");
}

Markup Document::Block::html() const {
  switch (kind) {
    case Kind::heading:
      return markup("<h2>{}</h2>", text);
    case Kind::item:
      return markup("<ul><li>{}</li></ul>", text);
    case Kind::quote:
      return markup("<pre>{}</pre>", text);
    case Kind::figure:
      return figure;
    case Kind::table:
      if (figure.source.empty()) return table->html();
      return markup("{}<details><summary>As a table</summary>{}</details>", figure, table->html());
    default:
      return markup("<p>{}</p>", text);
  }
}

std::string Document::html() const {
  Markup body;
  for (const Block& block : blocks_with_summaries_first()) body += markup("{}\n", block.html());
  Markup terms;
  for (const auto& [key, value] : origin)
    terms += markup("<dt>{}</dt><dd>{}</dd>\n", with_spaces(key), value);
  if (!origin.empty()) body += markup("<h2>What made this</h2>\n<dl>\n{}</dl>\n", terms);
  constexpr const char* page = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>{1}</style>
<h1>{0}</h1>
{2}</html>
)";
  return markup(page, title, Markup{std::string(page_style)}, body).source;
}

}  // namespace friends4::support
