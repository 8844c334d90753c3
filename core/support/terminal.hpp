#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace friends4::support {

/// True if stdout is a terminal and NO_COLOR is not set.
bool use_colour();

/// Prints a line on stderr, over any progress bar. Control characters are replaced.
void note(std::string_view text);
/// Prints a line on stdout. Control characters are replaced.
void print_line(std::string_view text);

/// Shows progress on stderr: as a bar in a terminal, and as a line every ten seconds in a log.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Shows that `fraction` of the work is done. If that is less than before, the bar stays put.
  void show(double fraction, std::string_view label);

 private:
  double done_ = 0;
  std::string shown_line_;
  std::chrono::steady_clock::time_point last_logged_ = std::chrono::steady_clock::now();
};

}  // namespace friends4::support
