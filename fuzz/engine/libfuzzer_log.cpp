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

std::optional<long> number_after_last(std::string_view text, std::string_view label) {
  const std::size_t at = text.rfind(label);
  if (at == std::string_view::npos) return std::nullopt;
  long number = 0;
  std::from_chars(text.data() + at + label.size(), text.data() + text.size(), number);
  return number;
}

// Returns the kind of fault, such as "SEGV" for "SUMMARY: AddressSanitizer: SEGV /src/grid.cpp:31".
std::string kind_in_summary(const std::string& report) {
  const std::size_t start = report.find("SUMMARY: ");
  if (start == std::string::npos) return "";
  const std::string summary = report.substr(start);
  if (contains_any(summary, {"leaked"})) return "leak";
  if (contains_any(summary, {": data race"})) return "data race";
  if (contains_any(summary, {": deadly signal"})) return "crash";
  if (contains_any(summary, {": fuzz target exited"})) return "exit";
  std::istringstream words(summary);
  std::string kind;
  words >> kind >> kind >> kind;  // In all other cases it is the third word.
  return kind;
}

// Reads " /src/grid.cpp:31" from a line of the log. A column and the program's name may follow it.
std::optional<SourceLine> parse_place(const std::string& line) {
  const std::size_t path = line.find(" /");
  const std::size_t colon = line.find(':', line.rfind('/'));
  if (path == std::string::npos || colon == std::string::npos || colon < path) return std::nullopt;
  SourceLine place{
      std::filesystem::path(line.substr(path + 1, colon - path - 1)).lexically_normal()};
  std::from_chars(&line[colon] + 1, line.data() + line.size(), place.line);
  return place;
}

// Returns the stack frames that are in the project's code, and not in a system library, innermost
// first. A frame is a line such as "    #1 0x4f in mark() /src/grid.cpp:31:9".
std::vector<SourceLine> project_frames(const std::string& report) {
  const bool is_leak = kind_in_summary(report) == "leak";
  std::vector<SourceLine> frames;
  std::istringstream lines(report);
  for (std::string line; std::getline(lines, line);) {
    const std::optional<SourceLine> place =
        line.starts_with("    #") ? parse_place(line) : std::nullopt;
    if (!place || contains_any(place->file, {"/usr/include/", "/usr/local/include/", "/usr/lib/",
                                             "/glibc-", "/compiler-rt/", "/c++/", "/hwy/"}))
      continue;
    // A wrapper round malloc is skipped, or every leak would be blamed on that one function.
    const std::string function = line.substr(0, line.find_first_of("(/"));
    if (is_leak && contains_any(function, {"alloc ", "allocate"})) continue;
    frames.push_back(*place);
  }
  return frames;
}

// Returns a log's first error message with its stack, or the last 2000 bytes if there is none.
std::string extract_report(std::string_view log) {
  std::size_t in_first_line = log.size();  // A position in the message's first line.
  for (const std::string_view marker :
       {"\nFAILED: ", "==ERROR: ", "== ERROR: ", ": runtime error: ", ": Assertion ",
        "terminate called", "ALARM: ", "WARNING: ThreadSanitizer", "WARNING: MemorySanitizer"}) {
    if (const std::size_t at = log.find(marker); at < in_first_line) in_first_line = at + 1;
  }
  if (log.starts_with("FAILED: ")) in_first_line = 0;
  if (in_first_line == log.size())
    return std::string(log.substr(log.size() - std::min<std::size_t>(log.size(), 2000)));
  log.remove_prefix(log.rfind('\n', in_first_line) + 1);
  // The stack after a target's "FAILED: " is dropped, since the faulty code has already returned.
  const std::size_t end =
      log.starts_with("FAILED: ") ? log.find("\n==") : log.find('\n', log.find("SUMMARY: "));
  return std::string(log.substr(0, end)) + '\n';
}

// Returns the text that groups failures: "SEGV in grid.cpp:31", or a target's reason up to a colon.
std::string cause_of_failure(const std::string& report, const std::vector<SourceLine>& frames) {
  if (constexpr std::string_view label = "FAILED: "; report.starts_with(label))
    return report.substr(label.size(), report.find_first_of(":\n", label.size()) - label.size());
  std::string kind = kind_in_summary(report);
  if (kind.empty()) return "";
  // A timeout or out-of-memory strikes anywhere in a loop, and a race at either of two accesses. As
  // their line varies, they are grouped by the innermost file that is not a header.
  const bool line_varies = kind == "timeout" || kind == "out-of-memory" || kind == "data race";
  for (const SourceLine& frame : frames) {
    const std::string file = frame.file.substr(frame.file.rfind('/') + 1);
    if (!line_varies) return kind.append(" in " + file + ':' + std::to_string(frame.line));
    if (!file.ends_with(".hpp")) return kind.append(" in " + file);
  }
  return kind;
}

}  // namespace

Status read_status(std::string_view log) {
  // The dictionary that libFuzzer recommends at the end is skipped, since it may hold any text.
  const std::string_view status_lines = log.substr(0, log.find("###### Recommended"));
  // The status line "#512<tab>NEW    cov: 12 ft: 30" means 512 runs and 12 edges.
  const std::string_view before_edges = status_lines.substr(0, status_lines.rfind(" cov: ") + 1);
  const long runs_so_far = number_after_last(before_edges, "#").value_or(0);
  return {.runs = number_after_last(log, "stat::number_of_executed_units: ").value_or(runs_so_far),
          .edges = number_after_last(status_lines, " cov: "),
          .is_mutating = contains_any(status_lines, {"\tINITED "})};
}

Failure read_failure(std::string_view log) {
  std::string input;
  // A replay prints "Running: FILE" before each input. The failure comes after the last such line.
  constexpr std::string_view label = "\nRunning: ";
  if (const std::size_t last = log.rfind(label); last != std::string_view::npos) {
    log.remove_prefix(last);
    input = log.substr(label.size(), log.find('\n', 1) - label.size());
  }
  const std::string report = extract_report(log);
  const std::vector<SourceLine> frames = project_frames(report);
  const SourceLine place = frames.empty() ? SourceLine() : frames.front();
  return {report, cause_of_failure(report, frames), place, input};
}

std::string kind_of_fault(const std::string& cause) { return cause.substr(0, cause.rfind(" in ")); }

std::map<SourceLine, bool> read_entered_functions(const std::string& log) {
  std::map<SourceLine, bool> entered;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    const auto place = contains_any(line, {"COVERED_FUNC: "}) ? parse_place(line) : std::nullopt;
    if (place) entered[*place] |= line.starts_with("COVERED");  // The others are "UNCOVERED_FUNC".
  }
  return entered;
}

}  // namespace friends4::fuzz
