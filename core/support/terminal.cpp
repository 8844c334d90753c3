#include "terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "quoting.hpp"

namespace friends4::support {
namespace {

constexpr std::string_view wipe_line = "\r\x1B[K";

bool is_terminal(int descriptor) {
  const char* const kind = std::getenv("TERM");
  return isatty(descriptor) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

}  // namespace

bool use_colour() {
  const char* const no_colour = std::getenv("NO_COLOR");
  return is_terminal(STDOUT_FILENO) && (no_colour == nullptr || *no_colour == 0);
}

void note(std::string_view text) {
  std::fflush(stdout);
  std::string shown = printable(text);
  for (std::size_t at = 0; at < text.size(); ++at)
    shown[at] = text[at] == '\n' || text[at] == '\t' ? text[at] : shown[at];
  fmt::print(stderr, "{}{}\n", is_terminal(STDERR_FILENO) ? wipe_line : "", shown);
}

void warn_once(std::string_view warning) {
  static bool warned = false;
  if (!warning.empty() && !std::exchange(warned, true))
    note(fmt::format("friends4: warning: {}", warning));
}

Progress::~Progress() {
  if (!shown_.empty()) std::fputs(wipe_line.data(), stderr);
}

void Progress::show(double fraction, std::string_view label) {
  const double done = std::clamp(fraction, 0.0, 1.0);
  if (!is_terminal(STDERR_FILENO)) {
    const auto now = std::chrono::steady_clock::now();
    if (now - last_logged_ < std::chrono::seconds(10)) return;
    last_logged_ = now;
    return note(fmt::format("{:3.0f}% {}", done * 100, label));
  }
  constexpr std::size_t width = 24;
  const std::string bar(static_cast<std::size_t>(done * width), '#');
  std::string line =
      fmt::format("[{:.<{}}] {:3.0f}% {:.44}", bar, width, done * 100, printable(label));
  if (line == shown_) return;
  fmt::print(stderr, "{}{}", wipe_line, line);
  shown_ = std::move(line);
}

}  // namespace friends4::support
