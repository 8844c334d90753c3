#include "side.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "bench/regress/project/pattern.hpp"
#include "core/support/files.hpp"
#include "core/support/shard.hpp"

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

Side side_of(Program program) {
  if (!program.directory.empty() && !fs::is_directory(program.directory)) {
    throw NoBenchmarks(
        fmt::format("{} cannot run in {}, which is no folder; see --working-directory",
                    program.label, program.directory.string()));
  }
  Side side{std::move(program)};
  std::map<std::string, std::size_t> counts;
  for (const std::string& name : list_benchmarks(side))
    side.names.push_back(numbered(name, ++counts[name]));
  return side;
}

Side saved_side(const std::string& file) {
  try {
    Side side{{.label = file}, parse_results(support::read_file(file))};
    if (side.saved->series.empty())
      throw BadResults("it has no benchmarks, so there is nothing to compare");
    for (const Series& series : side.saved->series) side.names.push_back(series.name);
    return side;
  } catch (const BadResults& error) {
    throw BadResults(fmt::format("{}: {}", file, error.what()));
  }
}

}  // namespace

bool Side::has(const std::string& name) const {
  return std::ranges::find(names, name) != names.end();
}

bool names_revision(const std::string& argument) {
  return !fs::exists(argument) || fs::is_directory(argument);
}

Side open_revision(const Project& project, const std::string& revision) {
  return side_of(build_revision(project, revision));
}

Side open_side(const Project& project, const std::string& argument) {
  if (names_revision(argument)) return open_revision(project, argument);
  if (!is_program(argument)) return saved_side(argument);
  return side_of({.label = argument,
                  .file = fs::absolute(argument),
                  .arguments = project.arguments,
                  .variables = project.variables,
                  .directory = project.working_directory});
}

std::vector<std::string> select_benchmarks(const Side& old_side, const Side& new_side,
                                           const Project& project) {
  const Pattern filter(project.filter);
  const support::Shard shard =
      project.shard.empty() ? support::Shard() : support::parse_shard(project.shard);
  std::vector<std::string> names;
  std::set<std::string> selected;
  for (const Side* side : {&old_side, &new_side}) {
    for (const std::string& name : side->names) {
      if (!filter.selects({name, unnumbered(name)}) || selected.contains(name)) continue;
      if (shard.has(selected.size())) names.push_back(name);
      selected.insert(name);
    }
  }
  if (selected.empty())
    throw std::invalid_argument(
        fmt::format("no benchmark matches '{}', so there is nothing to compare", project.filter));
  return names;
}

}  // namespace friends4::bench
