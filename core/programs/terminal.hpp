#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace friends4::programs {

/// True if stdout is a terminal and NO_COLOR is not set.
bool use_colour();

/// Control characters become '?', so that a name from a file cannot steer the terminal.
std::string printable(std::string_view text);

/// A word as it must be typed into a shell, for commands that are shown to the user.
std::string shell_word(std::string_view word);

/// Three significant digits and a unit: "281 ns", "32.4 us".
std::string duration_text(double nanoseconds);

/// "a", "a and b", "a, b and c"
std::string list_in_words(const std::vector<std::string>& items);

/// A line on stderr, in place of any progress bar.
void note(std::string_view text);

/// A bar on stderr if that is a terminal, wiped at the end.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void show(double fraction, std::string_view label);

 private:
  std::string shown_;
};

}  // namespace friends4::programs
