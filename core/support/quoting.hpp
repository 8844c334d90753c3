// Escapes users' text for the terminal, the shell, HTML and Markdown.
#pragma once

#include <string>
#include <string_view>

namespace friends4::support {

/// Control characters become '?', so that a name from a file cannot steer the terminal.
std::string printable(std::string_view text);
/// Like `printable`, but keeps line ends and tabs.
std::string printable_lines(std::string_view text);

/// Quotes a word for the shell if it needs that, for commands that are shown to the user.
std::string shell_word(std::string_view word);

/// Quotes a word for a report that others may read. In NAME=VALUE, a value that could be a secret
/// becomes "...". `flag` is the word before it: after --env, every value is hidden.
std::string redacted_word(std::string_view flag, std::string word);

/// Escapes text for HTML and XML, also within quotes.
std::string markup_text(std::string_view text);

std::string markdown_text(std::string_view text);

}  // namespace friends4::support
