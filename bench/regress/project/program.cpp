#include "program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <sstream>

#include "core/support/files.hpp"
#include "core/support/installation.hpp"

namespace friends4::bench {
namespace {

namespace fs = std::filesystem;

// Google Benchmark's own remarks and its header are not the program's message.
bool is_library_chatter(const std::string& line) {
  constexpr const char* starts[]{"Running ", "Run on ",      "CPU Caches",
                                 "  L",      "Load Average", "***WARNING"};
  return line.empty() || line.find("benchmark_min_time") != std::string::npos ||
         std::ranges::any_of(starts, [&](const char* start) { return line.starts_with(start); });
}

// The program and its shared libraries, by name. Nothing where that cannot be known, as for a
// script.
std::map<std::string, fs::path> files_of_code(const Program& program) {
  // A layout has no line numbers, which even a comment would move.
  support::Command listing = program.command(0);
  const fs::path executable = listing.arguments.front();
  const std::optional<std::string> ldd = support::find_program({"ldd"});
  if (!ldd) return {};
  listing.arguments = {*ldd, executable};
  const support::Exit exit = support::run(listing);
  if (!exit.succeeded()) return {};

  std::map<std::string, fs::path> files{{"", executable}};
  std::istringstream lines(exit.out);
  for (std::string line; std::getline(lines, line);) {  // As in "libm.so => /lib/libm.so (0x7f)".
    const std::size_t start = line.find('/');
    if (start == std::string::npos) continue;
    const fs::path library = line.substr(start, line.rfind(" (") - start);
    files.emplace(library.filename(), library);
  }
  if (!program.is_revision()) return files;
  // It may load more of its own as it runs.
  for (const fs::path& file : fs::directory_iterator(program.file.parent_path())) {
    if (file.string().find(".so", file.parent_path().string().size()) != std::string::npos)
      files.emplace(file.filename(), file);
  }
  return files;
}

bool have_same_bytes(const fs::path& first, const fs::path& second) {
  if (fs::equivalent(first, second)) return true;
  if (fs::file_size(first) != fs::file_size(second)) return false;
  std::ifstream first_bytes = support::open_file(first);
  std::ifstream second_bytes = support::open_file(second);
  using Bytes = std::istreambuf_iterator<char>;
  return std::equal(Bytes(first_bytes), Bytes(), Bytes(second_bytes));
}

}  // namespace

support::Command Program::command(std::optional<std::size_t> layout) const {
  support::Command start{.arguments = arguments, .directory = directory};
  for (const std::string& variable : variables) {
    const std::size_t sign = variable.find('=');
    start.environment[variable.substr(0, sign)] = variable.substr(sign + 1);
  }
  fs::path executable = file;
  if (is_revision()) add_library_folder(start, file.parent_path());
  if (layout && !layouts.empty()) {
    const fs::path& folder = layouts[*layout % layouts.size()];
    executable = folder / file.filename();
    add_library_folder(start, folder);
  }
  start.arguments.insert(start.arguments.begin(), executable);
  return start;
}

void add_library_folder(support::Command& command, const fs::path& folder) {
  constexpr const char* name = "LD_LIBRARY_PATH";
  std::string& folders =
      command.environment.emplace(name, support::variable_or(name, "")).first->second;
  folders = folders.empty() ? folder.string() : folder.string() + ":" + folders;
}

std::vector<std::string> list_benchmarks(const Program& program,
                                         std::optional<std::size_t> layout) {
  support::Command listing = program.command(layout);
  listing.arguments.insert(listing.arguments.end(),
                           {"--benchmark_list_tests=true", "--benchmark_filter=."});
  const support::Exit exit = support::run(listing, std::chrono::minutes(5));
  std::vector<std::string> names;
  std::istringstream lines(exit.out);
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty()) names.push_back(line);
  }
  if (!exit.succeeded() || names.empty()) {
    throw NoBenchmarks(
        fmt::format("{} lists no benchmarks for --benchmark_list_tests (it {}). Is it a Google "
                    "Benchmark executable?",
                    program.label, describe_with_message(exit)));
  }
  return names;
}

std::string describe_with_message(const support::Exit& exit) {
  std::string message;
  std::istringstream lines(exit.err);
  for (std::string line; std::getline(lines, line);) {
    if (!is_library_chatter(line)) message = fmt::format(": {:.200}", line);
  }
  return exit.describe() + message;
}

bool have_same_code(const Program& first, const Program& second) {
  const auto first_files = files_of_code(first);
  const auto second_files = files_of_code(second);
  return !first_files.empty() &&
         std::ranges::equal(first_files, second_files, [](const auto& one, const auto& other) {
           return one.first == other.first && have_same_bytes(one.second, other.second);
         });
}

}  // namespace friends4::bench
