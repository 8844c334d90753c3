#include "side.hpp"

#include <fmt/core.h>
#include <regex.h>

#include <algorithm>
#include <array>
#include <memory>
#include <set>

#include "core/support/files.hpp"

namespace friends4::bench {
namespace {

namespace fs = std::filesystem;

// By its first bytes, since on some file systems every file has the x bit.
bool is_program(const fs::path& path) {
  if (!fs::is_regular_file(path)) return false;
  std::array<char, 4> start{};
  support::open_file(path).read(start.data(), start.size());
  const std::string_view magic(start.data(), start.size());
  return magic == "\177ELF" || magic.starts_with("#!");
}

std::vector<std::string> names_of(const Side& side) {
  if (!side.saved) return list_benchmarks(side);
  std::vector<std::string> names;
  for (const Series& series : side.saved->series) names.push_back(series.name);
  return names;
}

}  // namespace

bool names_revision(const std::string& argument) {
  return !fs::exists(argument) || fs::is_directory(argument);
}

Side open_side(const Project& project, const std::string& argument) {
  if (names_revision(argument)) return {build_revision(project, argument)};
  if (is_program(argument)) return {{.label = argument, .file = fs::absolute(argument)}};
  try {
    Results results = parse_results(support::read_file(argument));
    if (results.series.empty())
      throw BadResults("it has no benchmarks, so there is nothing to compare");
    return {{.label = argument}, std::move(results)};
  } catch (const BadResults& error) {
    throw BadResults(fmt::format("{}: {}", argument, error.what()));
  }
}

std::vector<std::string> select_benchmarks(const Side& old_side, const Side& new_side,
                                           const std::string& filter) {
  const bool wanted = !filter.starts_with('-');
  regex_t pattern;
  if (regcomp(&pattern, filter.c_str() + (wanted ? 0 : 1), REG_EXTENDED | REG_NOSUB) != 0) {
    throw std::invalid_argument(
        fmt::format("--filter '{}' is not an extended regular expression", filter));
  }
  const std::unique_ptr<regex_t, void (*)(regex_t*)> release(&pattern, regfree);

  std::vector<std::string> names;
  std::set<std::string> seen;
  for (const Side* side : {&old_side, &new_side}) {
    for (const std::string& name : names_of(*side)) {
      const bool matches = regexec(&pattern, name.c_str(), 0, nullptr, 0) == 0 ||
                           regexec(&pattern, unnumbered(name).c_str(), 0, nullptr, 0) == 0;
      if (matches == wanted && seen.insert(name).second) names.push_back(name);
    }
  }
  if (names.empty())
    throw std::invalid_argument(
        fmt::format("no benchmark matches '{}', so there is nothing to compare", filter));
  return names;
}

}  // namespace friends4::bench
