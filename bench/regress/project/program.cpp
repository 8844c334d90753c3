#include "program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <sstream>

#include "core/support/installation.hpp"
#include "core/support/json_file.hpp"

namespace friends4::bench {
namespace {

namespace fs = std::filesystem;

// Google Benchmark's own remarks and its header are not the program's message.
bool is_library_chatter(const std::string& line) {
  constexpr const char* starts[]{"Running ", "Run on ",      "CPU Caches",
                                 "  L",      "Load Average", "***WARNING"};
  const bool is_date =
      line.size() == std::strlen("2000-01-01T00:00:00+00:00") && line[10] == 'T' && line[13] == ':';
  return line.empty() || is_date || line.find("benchmark_min_time") != std::string::npos ||
         std::ranges::any_of(starts, [&](const char* start) { return line.starts_with(start); });
}

// A `main` may insist on JSON.
std::vector<std::string> names_in(const std::string& list) {
  std::vector<std::string> names;
  const auto json = support::Json::parse(list, nullptr, /*allow_exceptions=*/false);
  if (json.contains("benchmarks")) {
    for (const support::Json& each : json["benchmarks"]) names.push_back(each.at("name"));
    return names;
  }
  std::istringstream lines(list);
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty()) names.push_back(line);
  }
  return names;
}

}  // namespace

support::Command Program::command(std::optional<std::size_t> layout) const {
  support::Command start{.arguments = arguments, .directory = directory};
  for (const std::string& variable : variables) {
    const std::size_t sign = variable.find('=');
    start.environment[variable.substr(0, sign)] = variable.substr(sign + 1);
  }
  fs::path executable = file;
  if (is_revision()) {
    start.open_folder = file.parent_path();  // See own_files.hpp.
    add_library_folder(start, file.parent_path());
  }
  if (layout && !layouts.empty()) {
    const fs::path& folder = layouts[*layout % layouts.size()];
    executable = folder / file.filename();
    add_library_folder(start, folder);
  }
  start.arguments.insert(start.arguments.begin(), executable);
  return start;
}

std::string& variable_of(support::Command& command, const char* name) {
  return command.environment.emplace(name, support::variable_or(name, "")).first->second;
}

void add_library_folder(support::Command& command, const fs::path& folder) {
  std::string& folders = variable_of(command, "LD_LIBRARY_PATH");
  folders = folders.empty() ? folder.string() : folder.string() + ":" + folders;
}

std::vector<std::string> list_benchmarks(const Program& program,
                                         std::optional<std::size_t> layout) {
  support::Command listing = program.command(layout);
  // After version 1.9 the list has the format that the user's own arguments may ask for.
  listing.arguments.insert(
      listing.arguments.end(),
      {"--benchmark_list_tests=true", "--benchmark_filter=.", "--benchmark_format=console"});
  const support::Exit exit = support::run(listing, std::chrono::minutes(5));
  std::vector<std::string> names = names_in(exit.out);
  if (exit.err.find("cannot be preloaded") != std::string::npos)  // The loader goes on without.
    throw std::invalid_argument(fmt::format("{}: {:.300}", program.label, exit.err));
  if (!exit.succeeded() || names.empty()) {
    throw NoBenchmarks(
        fmt::format("{} lists no benchmarks for --benchmark_list_tests (it {}). Is it a Google "
                    "Benchmark executable?{}",
                    program.label, describe_with_message(exit),
                    program.is_revision() && !program.arguments.empty()
                        ? " If it is too old for an argument, see --benchmarks-from."
                        : ""));
  }
  return names;
}

std::string describe_with_message(const support::Exit& exit) {
  std::string message;
  std::istringstream lines(exit.err);
  for (std::string line; std::getline(lines, line);) {
    // The library's remark on a time without a unit has no line end.
    constexpr std::string_view end_of_remark = "for 30-seconds.";
    if (const std::size_t at = line.find(end_of_remark); at != std::string::npos)
      line.erase(0, at + end_of_remark.size());
    if (!is_library_chatter(line)) message = fmt::format(": {:.200}", line);
  }
  return exit.describe() + message;
}

}  // namespace friends4::bench
