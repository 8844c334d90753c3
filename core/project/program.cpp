#include "program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <sstream>

#include "core/support/installation.hpp"
#include "core/support/json_file.hpp"
#include "links.hpp"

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

// Any other program would ignore the flags and do its own work, for however long that takes. Of a
// script, only a run can tell.
bool has_google_benchmark(const support::Command& start) {
  const std::string& file = start.arguments.front();
  if (support::open_file(file).get() == '#') return true;
  support::Command search{
      {"grep", "-qF", "-e", "benchmark_list_tests", "-e", "--benchmark_out", "--", file}};
  if (support::run(search).succeeded()) return true;
  for (const fs::path& library : libraries_of(start)) search.arguments.push_back(library);
  return support::run(search).succeeded();
}

// One whose libraries are missing fails at once, and says so itself.
bool can_start(support::Command start) {
  start.arguments = {"ldd", start.arguments.front()};
  return support::run(start).out.find("=> not found") == std::string::npos;
}

std::vector<std::string> list_file(const Program& program, std::size_t file,
                                   std::optional<std::size_t> layout) {
  const std::string& label = program.files[file].label;
  support::Command listing = program.command(file, layout);
  if (!has_google_benchmark(listing) && can_start(listing))
    throw NoBenchmarks(
        fmt::format("{} was not run: neither it nor a library that it loads knows "
                    "--benchmark_list_tests. Is it a Google Benchmark executable? {}",
                    label, pointer_to_init()));
  // After version 1.9 the list has the format that the user's own arguments may ask for.
  listing.arguments.insert(
      listing.arguments.end(),
      {"--benchmark_list_tests=true", "--benchmark_filter=.", "--benchmark_format=console"});
  constexpr support::Seconds time_to_start(10);
  support::Exit exit = support::run(listing, std::max(program.timeout, time_to_start));
  if (exit.err.find("cannot be preloaded") != std::string::npos)  // The loader goes on without.
    throw std::invalid_argument(fmt::format("{}: {:.300}", label, exit.err));
  std::vector<std::string> names = names_in(exit.out);
  if (exit.succeeded() && !names.empty()) return names;
  if (exit.err.empty()) exit.err = exit.out;  // Such as how to use it.
  const char* const way_out = exit.cause == support::Exit::Cause::timed_out
                                  ? "If its set-up is slow, raise --timeout."
                              : program.is_revision() && !program.arguments.empty()
                                  ? "If it is too old for an argument, see --benchmarks-from."
                                  : "Is it a Google Benchmark executable?";
  throw NoBenchmarks(fmt::format("{} lists no benchmarks for --benchmark_list_tests (it {}). {}",
                                 label, describe_with_message(exit), way_out));
}

}  // namespace

support::Command Program::command(std::size_t file, std::optional<std::size_t> layout) const {
  support::Command start{.arguments = arguments, .directory = directory};
  for (const std::string& variable : variables) {
    const std::size_t sign = variable.find('=');
    start.environment[variable.substr(0, sign)] = variable.substr(sign + 1);
  }
  fs::path executable = files.at(file).path;
  if (is_revision()) {
    start.open_folder = executable.parent_path();  // See own_files.hpp.
    add_library_folder(start, executable.parent_path());
  }
  if (layout && !layouts.empty()) {
    const fs::path& folder = layouts[*layout % layouts.size()];
    link_layout(folder);
    executable = folder / executable.filename();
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

std::vector<std::vector<std::string>> list_benchmarks(const Program& program,
                                                      std::optional<std::size_t> layout) {
  std::vector<std::vector<std::string>> lists;
  while (lists.size() < program.files.size())
    lists.push_back(list_file(program, lists.size(), layout));
  return lists;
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
