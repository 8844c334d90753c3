// Users' text stays text, wherever it is shown.
#pragma once

#include <string>
#include <string_view>

namespace friends4::support {

/// Control characters become '?', so that a name from a file cannot steer the terminal.
std::string printable(std::string_view text);
/// The same, except that it keeps line ends and tabs.
std::string printable_lines(std::string_view text);

/// A word as it must be typed into a shell, for commands that are shown to the user.
std::string shell_word(std::string_view word);

/// The same for a report, which others may read. `flag` is the word before it. A variable keeps its
/// name, and loses any value that could be a secret.
std::string shown_word(std::string_view flag, std::string word);

/// Text that HTML and XML show as it is, also within quotes.
std::string markup_text(std::string_view text);

/// Text that Markdown shows as it is.
std::string markdown_text(std::string_view text);

}  // namespace friends4::support
