#include "tokens.hpp"

namespace friends4::text {
namespace {

constexpr std::size_t lookahead = 4;  // This many bytes tell any two tokens apart.

// Returns the length of a space or a separator. "://" is one, so that a URL starts no comment.
std::size_t filler_length(std::string_view text) {
  return std::max(space_length(text), prefix_length(text, {",", ";", "|", "://"}));
}

std::string take_in_line_until(Source& source, auto is_end) {
  for (std::size_t length = 0; length <= Source::max_line_bytes; ++length) {
    const std::string_view text = source.peek(length + lookahead);
    if (length >= text.size() || is_one_of(text[length], "\r\n") || is_end(text.substr(length))) {
      source.skip_in_line(length);
      return std::string(text.substr(0, length));
    }
  }
  refuse(source.place().line, "has too many cells; a board has at most 4096 a side");
}

void skip_block_comment(Source& source) {
  const long line = source.place().line;
  for (std::string_view text; !(text = source.peek(2)).starts_with("*/");) {
    if (text.empty()) refuse(line, "opens a comment that never closes");
    is_one_of(text[0], "\r\n") ? source.skip_line() : source.skip_in_line(1);
  }
  source.skip_in_line(2);
}

// Word processors mix up quotes, so any kind closes a string, except an apostrophe within "...".
Token read_string(Source& source) {
  const auto at_apostrophe = [](std::string_view text) {
    return prefix_length(text, {"'", "\u2018", "\u2019"}) != 0;
  };
  const bool is_single_quoted = at_apostrophe(source.peek(lookahead));
  source.skip_in_line(quote_length(source.peek(lookahead)));
  const Place place = source.place();
  std::string text = take_in_line_until(source, [&](std::string_view rest) {
    return quote_length(rest) != 0 && (is_single_quoted || !at_apostrophe(rest));
  });
  source.skip_in_line(quote_length(source.peek(lookahead)));
  return {Token::string, place, std::move(text), is_single_quoted ? '\'' : '"'};
}

// Reads a number, a callee or a word. Invalid characters stay in it, so that errors can name them.
Token read_word(Source& source) {
  const Place place = source.place();
  std::string text = take_in_line_until(source, [](std::string_view rest) {
    return is_one_of(rest[0], "[]{}():=\"") || filler_length(rest) != 0 ||
           prefix_length(rest, {"//", "/*"}) != 0;
  });
  if (is_number(text)) return {Token::number, place, std::move(text)};
  const bool bracket_follows = prefix_length(source.peek(1), {"[", "{", "("}) != 0;
  return {bracket_follows ? Token::callee : Token::word, place, std::move(text)};
}

}  // namespace

Token next_token(Source& source) {
  while (!source.at_end()) {
    const std::string_view text = source.peek(lookahead);
    const Place place = source.place();
    if (prefix_length(text, {"\r", "\n", "//", "# "}) != 0 && !text.starts_with("#  ")) {
      source.skip_line();  // A comment ("//", or '#' and just one space) ends the line too.
      return {Token::line_end, place};
    }
    // Skip a Markdown backtick or a CSV quote that wraps a whole list, as in "[AB, CD]".
    const bool wraps_list = prefix_length(text, {"`", "\"[", "\" [", "\"  ["}) != 0;
    if (text.starts_with("/*")) {
      skip_block_comment(source);
    } else if (wraps_list || filler_length(text) != 0) {
      source.skip_in_line(wraps_list ? 1 : filler_length(text));
    } else if (is_one_of(text[0], "[{(]}):=")) {
      source.skip_in_line(1);
      if (is_one_of(text[0], ":=")) return {Token::assignment, place};
      return {is_one_of(text[0], "[{(") ? Token::open : Token::close, place, "", text[0]};
    } else if (text.starts_with("\"\"") && text.size() > 2 && is_cell(text[2])) {
      source.skip_in_line(1);  // CSV doubles the quotes within a quoted field, as in ""AB"".
      Token token = read_string(source);
      if (source.peek(1).starts_with('"')) source.skip_in_line(1);
      return token;
    } else {
      return quote_length(text) != 0 ? read_string(source) : read_word(source);
    }
  }
  return {Token::text_end, source.place()};
}

}  // namespace friends4::text
