#include "program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "core/project/pattern.hpp"
#include "core/support/installation.hpp"
#include "core/support/json_file.hpp"

namespace friends4::bench {
namespace {

// The list has a name on each line, unless the program's `main` insists on JSON.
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

// Any other program would ignore the flags and do its own work, for however long that takes. A
// script is assumed to have the library, since only a run could tell.
bool has_google_benchmark(const support::Command& start) {
  const std::string& file = start.arguments.front();
  if (support::open_file(file).get() == '#') return true;
  support::Command search{
      {"grep", "-qF", "-e", "benchmark_list_tests", "-e", "--benchmark_out", "--", file}};
  if (support::run(search).succeeded()) return true;
  for (const auto& [name, library] : libraries_of(start)) {
    if (library.empty()) return true;  // It will fail at once, and say so itself.
    search.arguments.push_back(library);
  }
  return support::run(search).succeeded();
}

std::vector<std::string> list_file(const Program& program, std::size_t file) {
  const std::string& label = program.files[file].label;
  if (!has_google_benchmark(program.command(file)))
    throw NoBenchmarks(
        fmt::format("{} was not run: neither it nor a library that it loads knows "
                    "--benchmark_list_tests. Is it a Google Benchmark executable? {}",
                    label, pointer_to_init()));
  // After version 1.9 the list has the format that the user's own arguments may ask for.
  const support::Command listing = with_arguments(
      program.command(file),
      {"--benchmark_list_tests=true", "--benchmark_filter=.", "--benchmark_format=console"});
  constexpr support::Seconds time_to_start(10);
  support::Exit exit = support::run(listing, std::max(program.timeout, time_to_start));
  if (exit.err.find("cannot be preloaded") != std::string::npos)  // The loader only warns of it.
    throw std::invalid_argument(fmt::format("{}: {:.300}", label, exit.err));
  std::vector<std::string> names = names_in(exit.out);
  if (exit.succeeded() && !names.empty()) return names;
  if (exit.err.empty()) exit.err = exit.out;  // It may have printed its usage there.
  const char* way_out = "Is it a Google Benchmark executable?";
  if (program.is_revision() && !program.arguments.empty())
    way_out = "If it is too old for an argument, see --benchmarks-from.";
  if (exit.cause == support::Exit::Cause::timed_out)
    way_out = "If its set-up is slow, raise --timeout.";
  throw NoBenchmarks(fmt::format("{} lists no benchmarks for --benchmark_list_tests (it {}). {}",
                                 label, describe_with_message(exit), way_out));
}

}  // namespace

support::Command Program::command(std::size_t file) const {
  support::Command start{arguments, variables, directory};
  if (is_revision()) {
    start.open_folder = checkout->folder();
    add_library_folder(start, checkout->folder() / libraries_folder);
  }
  start.arguments.insert(start.arguments.begin(), files.at(file).path);
  return start;
}

// ldd prints lines like "libc.so.6 => /lib/libc.so.6 (0x7f00)" or "libm.so => not found".
std::map<std::string, fs::path> libraries_of(support::Command start) {
  start.arguments = {"ldd", start.arguments.front()};
  std::istringstream lines(support::run(start).out);
  std::map<std::string, fs::path> libraries;
  for (std::string line; std::getline(lines >> std::ws, line);) {
    const std::size_t arrow = line.find(" => ");
    if (arrow == std::string::npos) continue;
    const std::string path = line.substr(arrow + 4, line.rfind(" (") - arrow - 4);
    libraries[line.substr(0, arrow)] = path == "not found" ? "" : start.directory / path;
  }
  return libraries;
}

support::Command with_arguments(support::Command command, const std::vector<std::string>& more) {
  command.arguments.insert(command.arguments.end(), more.begin(), more.end());
  return command;
}

std::string& variable_of(support::Command& command, const char* name) {
  return command.environment.emplace(name, support::variable_or(name, "")).first->second;
}

void add_library_folder(support::Command& command, const fs::path& folder) {
  std::string& folders = variable_of(command, "LD_LIBRARY_PATH");
  folders = folders.empty() ? folder.string() : folder.string() + ":" + folders;
}

std::vector<std::vector<std::string>> list_benchmarks(const Program& program) {
  std::vector<std::vector<std::string>> lists;
  while (lists.size() < program.files.size()) lists.push_back(list_file(program, lists.size()));
  return lists;
}

std::string describe_with_message(const support::Exit& exit) {
  // Google Benchmark's own remarks and its header are not the message.
  const std::string date = "^.{10}T..:.{11}$";  // Such as 2000-01-01T00:00:00+00:00.
  const Pattern is_chatter(
      date + "|^(Running |Run on |CPU Caches|  L|Load Average|[*]{3}WARNING)|benchmark_min_time");
  std::string message;
  std::istringstream lines(exit.err);
  for (std::string line; std::getline(lines, line);) {
    // The library's remark on a time without a unit has no line end.
    constexpr std::string_view end_of_remark = "for 30-seconds.";
    if (const std::size_t at = line.find(end_of_remark); at != std::string::npos)
      line.erase(0, at + end_of_remark.size());
    if (!line.empty() && !is_chatter.selects({line})) message = fmt::format(": {:.200}", line);
  }
  return exit.describe() + message;
}

}  // namespace friends4::bench
