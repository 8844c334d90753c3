#include "tokens.hpp"

namespace friends4::text {
namespace {

constexpr std::size_t lookahead = 4;  // This many bytes tell any two tokens apart.

std::size_t gap_length(std::string_view text) {
  return std::max(space_length(text), prefix_length(text, {",", ";", "|", "://"}));
}

// Takes the text up to where `ends` is true of the rest, or else up to the end of the line.
std::string take_until(Source& source, auto ends) {
  for (std::size_t length = 0; length <= Source::longest_line; ++length) {
    const std::string_view text = source.ahead(length + lookahead);
    if (length < text.size() && !is_one_of(text[length], "\r\n") && !ends(text.substr(length)))
      continue;
    source.skip(length);
    return std::string(text.substr(0, length));
  }
  refuse(source.place().line, "has too many cells; a board has at most 4096 a side");
}

void skip_block_comment(Source& source) {
  const long line = source.place().line;
  for (std::string_view text; !(text = source.ahead(2)).starts_with("*/");) {
    if (text.empty()) refuse(line, "opens a comment that never closes");
    is_one_of(text[0], "\r\n") ? source.skip_line() : source.skip(1);
  }
  source.skip(2);
}

// Word processors pair quotes as they like, so any quote closes a string, except that an
// apostrophe is part of one in double quotes.
Token read_string(Source& source) {
  const auto is_single = [](std::string_view text) {
    return prefix_length(text, {"'", "\u2018", "\u2019"}) != 0;
  };
  const bool single = is_single(source.ahead(lookahead));
  source.skip(quote_length(source.ahead(lookahead)));
  const Place place = source.place();
  std::string text = take_until(source, [&](std::string_view rest) {
    return quote_length(rest) != 0 && (single || !is_single(rest));
  });
  source.skip(quote_length(source.ahead(lookahead)));
  return {Token::string, place, std::move(text), single ? '\'' : '"'};
}

// A word keeps its strange characters, so that an error can name them.
Token read_word(Source& source) {
  const Place place = source.place();
  std::string text = take_until(source, [](std::string_view rest) {
    return is_one_of(rest[0], "[]{}():=\"") || gap_length(rest) != 0 ||
           prefix_length(rest, {"//", "/*"}) != 0;
  });
  if (is_number(text)) return {Token::number, place, std::move(text)};
  const bool called = prefix_length(source.ahead(1), {"[", "{", "("}) != 0;
  return {called ? Token::callee : Token::word, place, std::move(text)};
}

}  // namespace

Token next_token(Source& source) {
  while (!source.at_end()) {
    const std::string_view text = source.ahead(lookahead);
    const Place place = source.place();
    if (prefix_length(text, {"\r", "\n", "//", "# "}) != 0 && !text.starts_with("#  ")) {
      source.skip_line();
      return {Token::end_of_line, place};
    }
    // Markdown's code span, or a spreadsheet's quotes, may stand round a whole list.
    const bool wraps_list = prefix_length(text, {"`", "\"[", "\" [", "\"  ["}) != 0;
    if (text.starts_with("/*")) {
      skip_block_comment(source);
    } else if (wraps_list || gap_length(text) != 0) {
      source.skip(wraps_list ? 1 : gap_length(text));
    } else if (is_one_of(text[0], "[{(]}):=")) {
      source.skip(1);
      if (is_one_of(text[0], ":=")) return {Token::assignment, place};
      return {is_one_of(text[0], "[{(") ? Token::open : Token::close, place, "", text[0]};
    } else if (text.starts_with("\"\"") && text.size() > 2 && is_cell(text[2])) {
      source.skip(1);  // A spreadsheet doubles the quotes within quotes.
      Token token = read_string(source);
      if (source.ahead(1).starts_with('"')) source.skip(1);
      return token;
    } else {
      return quote_length(text) != 0 ? read_string(source) : read_word(source);
    }
  }
  return {Token::end_of_text, source.place()};
}

}  // namespace friends4::text
