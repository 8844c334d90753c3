#include "libfuzzer_log.hpp"

#include <algorithm>
#include <charconv>

namespace friends4::fuzz {
namespace {

long number_after(std::string_view text, std::string_view label) {
  const std::size_t at = text.rfind(label);
  long number = 0;
  if (at != std::string_view::npos)
    std::from_chars(text.data() + at + label.size(), text.data() + text.size(), number);
  return number;
}

}  // namespace

Status read_status(std::string_view log) {
  // The dictionary that libFuzzer recommends at the end may hold any text.
  const std::string_view status_lines = log.substr(0, log.find("###### Recommended"));
  return {.runs = number_after(log, "stat::number_of_executed_units: "),
          .edges = number_after(status_lines, " cov: ")};
}

std::string read_failure(std::string_view log) {
  std::size_t start = log.size();
  for (const std::string_view sign :
       {"FAILED: ", "ERROR: ", "runtime error: ", "Assertion '", "terminate called", "ALARM: "}) {
    start = std::min(start, log.find(sign));
  }
  if (start == log.size())
    return std::string(log.substr(log.size() - std::min<std::size_t>(log.size(), 2000)));
  log.remove_prefix(log.rfind('\n', start) + 1);
  // A wrong answer is found after the fact, so its stack is only the target's own.
  if (log.starts_with("FAILED: ")) return std::string(log.substr(0, log.find("\n=="))) + '\n';
  const std::size_t summary = log.find("SUMMARY: ");
  return std::string(
             log.substr(0, summary == std::string_view::npos ? summary : log.find('\n', summary))) +
         '\n';
}

}  // namespace friends4::fuzz
