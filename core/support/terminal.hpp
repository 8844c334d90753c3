#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace friends4::support {

/// True if stdout is a terminal and NO_COLOR is not set.
bool use_colour();

/// Lines on stderr, in place of any progress bar. They may hold names, so they are made printable.
void note(std::string_view text);
/// Likewise on stdout, for a result that is told as it comes.
void print_line(std::string_view text);

/// On stderr: in a terminal a bar, wiped at the end, and in a log a line every ten seconds.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// It never moves back, even where the estimate of the work has grown.
  void show(double fraction, std::string_view label);

 private:
  double done_ = 0;
  std::string shown_;
  std::chrono::steady_clock::time_point last_logged_ = std::chrono::steady_clock::now();
};

}  // namespace friends4::support
