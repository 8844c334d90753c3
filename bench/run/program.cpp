#include "program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "core/project/pattern.hpp"
#include "core/support/installation.hpp"
#include "core/support/json_file.hpp"
#include "core/support/mapped.hpp"

namespace friends4::bench {
namespace {

// Parses the output of --benchmark_list_tests: a name on each line, or JSON if `main` forces that.
std::vector<std::string> parse_benchmark_list(const std::string& output) {
  const auto json = support::Json::parse(output, nullptr, /*allow_exceptions=*/false);
  if (!json.contains("benchmarks"))
    return filtered(support::split(output), [](const std::string& line) { return !line.empty(); });
  std::vector<std::string> names;
  for (const support::Json& each : json["benchmarks"]) names.push_back(each.at("name"));
  return names;
}

// Searches the executable and its libraries for Google Benchmark's flags. Any other program must
// not be run: it would ignore our flags and do its own work, for however long that takes.
bool may_use_google_benchmark(const support::Command& command) {
  const std::string& file = command.arguments.front();
  if (support::open_file(file).get() == '#') return true;  // A script may start any program.
  support::Command grep{
      {"grep", "-qF", "-e", "benchmark_list_tests", "-e", "--benchmark_out", "--", file}};
  if (support::run(grep).succeeded()) return true;
  for (const auto& [name, library] : shared_libraries_of(command)) {
    if (library.empty()) return true;  // It is missing, so let the loader report that.
    grep.arguments.push_back(library);
  }
  return support::run(grep).succeeded();
}

std::vector<std::string> list_benchmarks_in_file(const Program& program, std::size_t file) {
  const std::string& label = program.files[file].label;
  if (!may_use_google_benchmark(program.command(file)))
    throw NoBenchmarks(
        fmt::format("{} was not run: neither it nor a library that it loads knows "
                    "--benchmark_list_tests. Is it a Google Benchmark executable? {}",
                    label, init_hint()));
  // After version 1.9, a --benchmark_format among the user's arguments also affects the list.
  const support::Command list_command = with_arguments(
      program.command(file),
      {"--benchmark_list_tests=true", "--benchmark_filter=.", "--benchmark_format=console"});
  constexpr support::Seconds time_to_start(10);
  support::Exit exit = support::run(list_command, std::max(program.timeout, time_to_start));
  // The loader only warns of a bad LD_PRELOAD, so we would measure without the user's library.
  if (exit.err.find("cannot be preloaded") != std::string::npos)
    throw std::invalid_argument(fmt::format("{}: {:.300}", label, exit.err));
  std::vector<std::string> names = parse_benchmark_list(exit.out);
  if (exit.succeeded() && !names.empty()) return names;
  if (exit.err.empty()) exit.err = exit.out;  // It may have printed its usage on stdout.
  const char* advice = "Is it a Google Benchmark executable?";
  if (program.is_revision() && !program.arguments.empty())
    advice = "If it is too old for an argument, see --benchmarks-from.";
  if (exit.cause == support::Exit::Cause::timed_out)
    advice = "If its set-up is slow, raise --timeout.";
  throw NoBenchmarks(fmt::format("{} lists no benchmarks for --benchmark_list_tests (it {}). {}",
                                 label, describe_exit_and_error(exit), advice));
}

}  // namespace

support::Command Program::command(std::size_t file) const {
  support::Command result{arguments, variables, directory};
  if (is_revision()) {
    result.open_folder = checkout->folder();  // See common_folder_name in core/project/build.hpp.
    prepend_to_library_path(result, checkout->folder() / libraries_folder);
  }
  result.arguments.insert(result.arguments.begin(), files.at(file).path);
  return result;
}

// ldd prints lines like "libc.so.6 => /lib/libc.so.6 (0x7f00)" or "libm.so => not found".
std::map<std::string, fs::path> shared_libraries_of(support::Command command) {
  command.arguments = {"ldd", command.arguments.front()};
  std::istringstream lines(support::run(command).out);
  std::map<std::string, fs::path> libraries;
  for (std::string line; std::getline(lines >> std::ws, line);) {
    const std::size_t name_end = line.find(" => ");
    if (name_end == std::string::npos) continue;
    const std::size_t path_start = name_end + std::string_view(" => ").size();
    const std::string path = line.substr(path_start, line.rfind(" (") - path_start);
    libraries[line.substr(0, name_end)] = path == "not found" ? "" : command.directory / path;
  }
  return libraries;
}

support::Command with_arguments(support::Command command, const std::vector<std::string>& more) {
  command.arguments.insert(command.arguments.end(), more.begin(), more.end());
  return command;
}

std::string& editable_variable(support::Command& command, const char* name) {
  return command.environment.emplace(name, support::variable_or(name, "")).first->second;
}

void prepend_to_library_path(support::Command& command, const fs::path& folder) {
  std::string& folders = editable_variable(command, "LD_LIBRARY_PATH");
  folders = folders.empty() ? folder.string() : folder.string() + ":" + folders;
}

std::vector<std::vector<std::string>> list_benchmarks(const Program& program) {
  std::vector<std::vector<std::string>> lists;
  for (std::size_t file = 0; file < program.files.size(); ++file)
    lists.push_back(list_benchmarks_in_file(program, file));
  return lists;
}

std::string describe_exit_and_error(const support::Exit& exit) {
  // Skip the header and the warnings that Google Benchmark itself prints on stderr.
  const std::string date = "^.{10}T..:.{11}$";  // Such as 2000-01-01T00:00:00+00:00.
  const Pattern boilerplate(
      date + "|^(Running |Run on |CPU Caches|  L|Load Average|[*]{3}WARNING)|benchmark_min_time");
  std::string message;
  for (std::string line : support::split(exit.err)) {
    // Its warning about --benchmark_min_time lacks a newline, so the error may be on the same line.
    constexpr std::string_view end_of_warning = "for 30-seconds.";
    if (const std::size_t at = line.find(end_of_warning); at != std::string::npos)
      line.erase(0, at + end_of_warning.size());
    if (!line.empty() && !boilerplate.selects({line})) message = fmt::format(": {:.200}", line);
  }
  return exit.describe() + message;
}

}  // namespace friends4::bench
