#include "programs/terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace friends4::programs {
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

std::string printable(std::string_view text) {
  std::string shown(text);
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return shown;
}

std::string shell_word(std::string_view word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_-+=.,/@:").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

std::string duration_text(double nanoseconds) {
  double value = nanoseconds;
  for (const std::string_view unit : {"ns", "us", "ms"}) {
    if (value < 999.5)
      return fmt::format("{:.{}f} {}", value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0, unit);
    value /= 1000;
  }
  return fmt::format("{:.{}f} s", value, value < 9.995 ? 2 : 0);
}

std::string list_in_words(const std::vector<std::string>& items) {
  std::string text;
  for (std::size_t index = 0; index < items.size(); ++index) {
    text += (index == 0 ? "" : index + 1 == items.size() ? " and " : ", ") + items[index];
  }
  return text;
}

void note(std::string_view text) {
  std::fflush(stdout);
  fmt::print(stderr, "{}{}\n", is_terminal(STDERR_FILENO) ? wipe_line : "", text);
}

Progress::~Progress() {
  if (!shown_.empty()) std::fputs(wipe_line.data(), stderr);
}

void Progress::show(double fraction, std::string_view label) {
  if (!is_terminal(STDERR_FILENO)) return;
  constexpr std::size_t width = 24;
  const double done = std::clamp(fraction, 0.0, 1.0);
  const std::string bar(static_cast<std::size_t>(done * width), '#');
  std::string line =
      fmt::format("[{:.<{}}] {:3.0f}% {:.44}", bar, width, done * 100, printable(label));
  if (line == shown_) return;
  fmt::print(stderr, "{}{}", wipe_line, line);
  shown_ = std::move(line);
}

}  // namespace friends4::programs
