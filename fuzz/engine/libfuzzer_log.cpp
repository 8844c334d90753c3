#include "libfuzzer_log.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <sstream>
#include <vector>

namespace friends4::fuzz {
namespace {

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](auto part) { return text.find(part) != text.npos; });
}

std::optional<long> number_after(std::string_view text, std::string_view label) {
  const std::size_t at = text.rfind(label);
  if (at == std::string_view::npos) return std::nullopt;
  long number = 0;
  std::from_chars(text.data() + at + label.size(), text.data() + text.size(), number);
  return number;
}

// Reads a line such as "SUMMARY: AddressSanitizer: heap-buffer-overflow /src/grid.cpp:31".
std::string kind_of(const std::string& report) {
  const std::size_t summary = report.find("SUMMARY: ");
  if (summary == std::string::npos) return "";
  constexpr std::pair<const char*, const char*> longer_names[]{{"leaked", "leak"},
                                                               {": data race", "data race"},
                                                               {": deadly signal", "crash"},
                                                               {": fuzz target exited", "exit"}};
  for (const auto& name : longer_names) {
    if (contains_any(report.substr(summary), {name.first})) return name.second;
  }
  std::istringstream words(report.substr(summary));
  std::string kind;
  words >> kind >> kind >> kind;  // It is the third word.
  return kind;
}

// Finds " /src/grid.cpp:31" in a line. A column and the program's name may follow it.
std::optional<SourceLine> place_in(const std::string& line) {
  const std::size_t path = line.find(" /");
  const std::size_t colon = line.find(':', line.rfind('/'));
  if (path == std::string::npos || colon == std::string::npos || colon < path) return std::nullopt;
  SourceLine place{
      std::filesystem::path(line.substr(path + 1, colon - path - 1)).lexically_normal()};
  std::from_chars(&line[colon] + 1, line.data() + line.size(), place.line);
  return place;
}

// Returns the project's frames, innermost first. A frame is a line such as
// "    #1 0x4f in mark() /src/grid.cpp:31:9".
std::vector<SourceLine> own_frames(const std::string& report) {
  const bool is_leak = kind_of(report) == "leak";
  std::vector<SourceLine> frames;
  std::istringstream lines(report);
  for (std::string line; std::getline(lines, line);) {
    const std::optional<SourceLine> place =
        line.starts_with("    #") ? place_in(line) : std::nullopt;
    if (!place || contains_any(place->file, {"/usr/include/", "/usr/local/include/", "/usr/lib/",
                                             "/glibc-", "/compiler-rt/", "/c++/", "/hwy/"}))
      continue;
    // All leaks would otherwise share one cause, in the project's wrapper round malloc.
    if (is_leak && contains_any(line.substr(0, line.find_first_of("(/")), {"alloc ", "allocate"}))
      continue;
    frames.push_back(*place);
  }
  return frames;
}

// Cuts the message and its stack out of a log. If there is no message, returns the log's end.
std::string report_in(std::string_view log) {
  std::size_t start = log.size();
  for (const std::string_view sign :
       {"\nFAILED: ", "==ERROR: ", "== ERROR: ", ": runtime error: ", ": Assertion ",
        "terminate called", "ALARM: ", "WARNING: ThreadSanitizer", "WARNING: MemorySanitizer"}) {
    if (const std::size_t at = log.find(sign); at < start) start = at + 1;
  }
  if (log.starts_with("FAILED: ")) start = 0;
  if (start == log.size())
    return std::string(log.substr(log.size() - std::min<std::size_t>(log.size(), 2000)));
  log.remove_prefix(log.rfind('\n', start) + 1);
  // A wrong answer is noticed after the faulty code has returned, so its stack is left out.
  const std::size_t end =
      log.starts_with("FAILED: ") ? log.find("\n==") : log.find('\n', log.find("SUMMARY: "));
  return std::string(log.substr(0, end)) + '\n';
}

std::string cause_in(const std::string& report, const std::vector<SourceLine>& frames) {
  if (constexpr std::string_view label = "FAILED: "; report.starts_with(label))
    return report.substr(label.size(), report.find_first_of(":\n", label.size()) - label.size());
  std::string kind = kind_of(report);
  // These are caught anywhere in a loop, or at either of two accesses, so only their file counts.
  const bool has_no_line = kind == "timeout" || kind == "out-of-memory" || kind == "data race";
  for (const SourceLine& frame : frames) {
    const std::string file = frame.file.substr(frame.file.rfind('/') + 1);
    if (kind.empty() || (has_no_line && file.ends_with(".hpp"))) continue;
    return kind.append(" in " + file + (has_no_line ? "" : ':' + std::to_string(frame.line)));
  }
  return kind;
}

}  // namespace

Status read_status(std::string_view log) {
  // The dictionary that libFuzzer recommends at the end may hold any text.
  const std::string_view status_lines = log.substr(0, log.find("###### Recommended"));
  // A status line is like "#512<tab>NEW    cov: 12 ft: 30".
  const std::string_view before_edges = status_lines.substr(0, status_lines.rfind(" cov: ") + 1);
  const std::optional<long> at_the_end = number_after(log, "stat::number_of_executed_units: ");
  return {.runs = at_the_end.value_or(number_after(before_edges, "#").value_or(0)),
          .edges = number_after(status_lines, " cov: "),
          .is_mutating = contains_any(status_lines, {"\tINITED "})};
}

Failure read_failure(std::string_view log) {
  std::string input;
  // What the target has logged before its last input is no part of the failure.
  constexpr std::string_view label = "\nRunning: ";
  if (const std::size_t last = log.rfind(label); last != std::string_view::npos) {
    log.remove_prefix(last);
    input = log.substr(label.size(), log.find('\n', 1) - label.size());
  }
  const std::string report = report_in(log);
  const std::vector<SourceLine> frames = own_frames(report);
  const SourceLine place = frames.empty() ? SourceLine() : frames.front();
  return {report, cause_in(report, frames), place, input};
}

std::string kind_in(const std::string& cause) { return cause.substr(0, cause.rfind(" in ")); }

std::map<SourceLine, bool> read_functions(const std::string& log) {
  std::map<SourceLine, bool> entered;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    const auto place = contains_any(line, {"COVERED_FUNC: "}) ? place_in(line) : std::nullopt;
    if (place) entered[*place] |= line.starts_with("COVERED");
  }
  return entered;
}

}  // namespace friends4::fuzz
