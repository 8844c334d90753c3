// From program text to tokens.
#include "code.hpp"

namespace friends4::text {
namespace {

// Enough to tell any two tokens apart.
constexpr std::size_t lookahead = 4;

bool ends_line(std::string_view text) { return text.empty() || is_one_of(text[0], "\r\n"); }

std::size_t gap_length(std::string_view text) {
  return is_one_of(text[0], ",;|") ? 1 : text.starts_with("://") ? 3 : space_length(text);
}

std::string take_until(Source& source, auto ends) {
  std::size_t length = 0;
  for (; !ends(source.ahead(length + lookahead).substr(length)); ++length) {
    if (length == Source::longest_line)
      refuse(source.place().line, "has too many cells; a board has at most 4096 a side");
  }
  std::string text(source.ahead(length).substr(0, length));
  source.skip(length);
  return text;
}

void skip_block_comment(Source& source) {
  const long line = source.place().line;
  for (std::string_view text; !(text = source.ahead(2)).starts_with("*/");) {
    if (text.empty()) refuse(line, "opens a comment that never closes");
    ends_line(text) ? source.skip_line() : source.skip(1);
  }
  source.skip(2);
}

// Word processors pair quotes as they like, so any quote closes a string, except that an
// apostrophe is part of one in double quotes.
void read_string(Source& source, Token& token) {
  const auto is_single = [](std::string_view text) {
    return prefix_length(text, {"'", "\u2018", "\u2019"}) != 0;
  };
  const bool single = is_single(source.ahead(lookahead));
  source.skip(quote_length(source.ahead(lookahead)));
  token.kind = Token::Kind::string;
  token.double_quoted = !single;
  token.place = source.place();
  token.text = take_until(source, [&](std::string_view text) {
    return ends_line(text) || (quote_length(text) != 0 && (single || !is_single(text)));
  });
  source.skip(quote_length(source.ahead(lookahead)));
}

// A word keeps its strange characters, so that an error can name them.
bool ends_word(std::string_view text) {
  return ends_line(text) || gap_length(text) != 0 || is_one_of(text[0], "[]{}():=\"") ||
         text.starts_with("//") || text.starts_with("/*");
}

}  // namespace

Token next_token(Source& source) {
  for (bool glued = true;; glued = false) {
    const std::string_view text = source.ahead(lookahead);
    Token token{.text = {}, .place = source.place(), .glued = glued};
    if (text.empty()) return token;
    const bool hash = text.starts_with("# ") && !text.starts_with("#  ");
    if (ends_line(text) || hash || text.starts_with("//")) {
      source.skip_line();
      token.kind = Token::Kind::end_of_line;
    } else if (text.starts_with("/*")) {
      skip_block_comment(source);
      continue;
    } else if (const std::size_t gap = gap_length(text)) {
      source.skip(gap);
      continue;
    } else if (is_one_of(text[0], "[{(]}):=")) {
      token.kind = is_one_of(text[0], "[{(")  ? Token::Kind::open
                   : is_one_of(text[0], ":=") ? Token::Kind::assignment
                                              : Token::Kind::close;
      token.text = text[0];
      source.skip(1);
    } else if (prefix_length(text, {"`", "\"[", "\" [", "\"  ["}) != 0) {
      source.skip(1);  // Markdown's code span, or a spreadsheet's quotes round a whole list.
      continue;
    } else if (text.starts_with("\"\"") && text.size() > 2 && is_cell(text[2])) {
      source.skip(1);  // A spreadsheet doubles the quotes within quotes.
      read_string(source, token);
      if (source.ahead(1).starts_with('"')) source.skip(1);
    } else if (quote_length(text) != 0) {
      read_string(source, token);
    } else {
      token.text = take_until(source, ends_word);
      token.kind = is_number(token.text) ? Token::Kind::number : Token::Kind::word;
    }
    return token;
  }
}

}  // namespace friends4::text
