#include "libfuzzer_log.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>
#include <vector>

#include "core/src/characters.hpp"

namespace friends4::fuzz {
namespace {

using text::contains_any;

std::optional<long> number_after(std::string_view text, std::string_view label) {
  const std::size_t at = text.rfind(label);
  if (at == std::string_view::npos) return std::nullopt;
  long number = 0;
  std::from_chars(text.data() + at + label.size(), text.data() + text.size(), number);
  return number;
}

// From a line such as "SUMMARY: AddressSanitizer: heap-buffer-overflow /src/grid.cpp:31".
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
  std::string label;
  std::string tool;
  std::string kind;
  words >> label >> tool >> kind;
  return kind;
}

// The frames in the project's own code, innermost first, such as "grid.cpp:31". A frame is
// "#1 0x4f in mark() /src/grid.cpp:31:9", perhaps with the program's name after it, in brackets.
std::vector<std::string> own_frames(const std::string& report) {
  std::vector<std::string> frames;
  std::istringstream lines(report);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t path = line.find(" /");
    if (!line.starts_with("    #") || path == std::string::npos) continue;
    if (contains_any(line.substr(path), {"/usr/", "/compiler-rt/", "/c++/", "/hwy/"})) continue;
    const std::string place = line.substr(line.rfind('/') + 1);
    const std::size_t colon = place.find(':');
    if (colon != std::string::npos)
      frames.push_back(place.substr(0, place.find_first_of(": ", colon + 1)));
  }
  return frames;
}

}  // namespace

Status read_status(std::string_view log) {
  // The dictionary that libFuzzer recommends at the end may hold any text.
  const std::string_view status_lines = log.substr(0, log.find("###### Recommended"));
  return {.runs = number_after(log, "stat::number_of_executed_units: ").value_or(0),
          .edges = number_after(status_lines, " cov: ")};
}

std::size_t count_started_inputs(std::string_view log) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = log.find("\nRunning: ", at)) != std::string_view::npos; ++at)
    ++count;
  return count;
}

std::string read_failure(std::string_view log) {
  std::size_t start = log.size();
  for (const std::string_view sign : {"FAILED: ", "ERROR: ", "runtime error: ", "Assertion '",
                                      "terminate called", "ALARM: ", "WARNING: ThreadSanitizer"}) {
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

std::string read_cause(std::string_view log) {
  const std::string report = read_failure(log);
  if (constexpr std::string_view label = "FAILED: "; report.starts_with(label))
    return report.substr(label.size(), report.find_first_of(":\n", label.size()) - label.size());
  std::string kind = kind_of(report);
  // These are caught anywhere within a loop, or at either of two accesses, so no one line is
  // theirs.
  const bool has_no_line = kind == "timeout" || kind == "out-of-memory" || kind == "data race";
  for (const std::string& frame : own_frames(report)) {
    const std::string file = frame.substr(0, frame.find(':'));
    if (!kind.empty() && !(has_no_line && file.ends_with(".hpp")))
      return kind + " in " + (has_no_line ? file : frame);
  }
  return kind;
}

bool lacks_symbols(std::string_view log) {
  const std::string report = read_failure(log);
  return contains_any(report, {"    #0 "}) && own_frames(report).empty();
}

}  // namespace friends4::fuzz
