#include "terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "files.hpp"
#include "installation.hpp"
#include "quoting.hpp"

namespace friends4::support {
namespace {

constexpr std::string_view wipe_line = "\r\x1B[K";

bool is_terminal(int descriptor) {
  return isatty(descriptor) != 0 && variable_or("TERM", "") != "dumb";
}

}  // namespace

bool use_colour() { return is_terminal(STDOUT_FILENO) && variable_or("NO_COLOR", "").empty(); }

void note(std::string_view text) {
  std::fflush(stdout);
  fmt::print(stderr, "{}{}\n", is_terminal(STDERR_FILENO) ? wipe_line : "", printable_lines(text));
}

void print_line(std::string_view text) { write_stdout(printable_lines(text) + '\n'); }

Progress::~Progress() {
  if (!shown_line_.empty()) std::fputs(wipe_line.data(), stderr);
}

void Progress::show(double fraction, std::string_view label) {
  done_ = std::clamp(fraction, done_, 1.0);
  if (!is_terminal(STDERR_FILENO)) {
    const auto now = std::chrono::steady_clock::now();
    if (now - last_logged_ < std::chrono::seconds(10)) return;
    last_logged_ = now;
    return note(fmt::format("{:3.0f}% {}", done_ * 100, label));
  }
  constexpr std::size_t width = 24;
  const std::string bar(static_cast<std::size_t>(done_ * width), '#');
  // Such as "[######..................]  25% label", with the label cut to fit 80 columns.
  std::string line =
      fmt::format("[{:.<{}}] {:3.0f}% {:.44}", bar, width, done_ * 100, printable(label));
  if (line == shown_line_) return;
  fmt::print(stderr, "{}{}", wipe_line, line);
  shown_line_ = std::move(line);
}

}  // namespace friends4::support
