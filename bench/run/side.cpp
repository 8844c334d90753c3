#include "side.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/project/pattern.hpp"
#include "core/support/mapped.hpp"
#include "core/support/shard.hpp"

namespace friends4::bench {
namespace {

// Whether it is an ELF file or a script. The x bit cannot tell: some file systems always set it.
bool is_program(const fs::path& path) {
  std::string magic(4, ' ');
  if (fs::is_regular_file(path)) support::open_file(path).read(magic.data(), 4);
  return magic == "\177ELF" || magic.starts_with("#!");
}

// Fills `names` and `listed` from a list of names for each executable. A repeated name becomes
// "NAME #2", "NAME #3" and so on, skipping any such name that a benchmark really has.
void add_benchmarks(Side& side, const std::vector<std::vector<std::string>>& lists) {
  std::set<std::string> real_names;
  for (const std::vector<std::string>& list : lists) real_names.insert(list.begin(), list.end());
  for (std::size_t file = 0; file < lists.size(); ++file) {
    std::map<std::string, int> occurrences;
    for (const std::string& real_name : lists[file]) {
      std::string name = real_name;
      for (int number = 2; side.has(name) || (name != real_name && real_names.contains(name));)
        name = fmt::format("{} #{}", real_name, number++);
      side.names.push_back(name);
      side.listed[name] = {.name = real_name, .occurrence = ++occurrences[real_name], .file = file};
    }
  }
}

// Groups the side's benchmarks by their bare names, which have no settings. With `keep_threads`, a
// bare name keeps its "/threads:N", and benchmarks that `other` has by their full name are omitted.
std::map<std::string, std::vector<std::string>> by_bare_name(const Side& side, const Side& other,
                                                             bool keep_threads) {
  std::map<std::string, std::vector<std::string>> groups;
  for (const std::string& name : side.names) {
    if (keep_threads && other.has(name)) continue;
    groups[without_settings(side.listed.at(name).name, keep_threads)].push_back(name);
  }
  return groups;
}

Side side_from_program(Program program) {
  if (!program.directory.empty() && !fs::is_directory(program.directory))
    throw NoBenchmarks(
        fmt::format("{} cannot run in {}, which is no folder; see --working-directory",
                    program.label, program.directory.string()));
  Side side{std::move(program)};
  add_benchmarks(side, list_benchmarks(side));
  return side;
}

Side read_saved_side(const std::string& file) {
  try {
    Side side;
    side.label = file;
    side.saved = parse_results(support::read_file(file));
    if (side.saved->series.empty())
      throw BadResults("it has no benchmarks, so there is nothing to compare");
    const auto listed_name = [](const Series& series) { return first_line_of(series.name); };
    add_benchmarks(side, {mapped(side.saved->series, listed_name)});
    return side;
  } catch (const BadResults& error) {
    throw BadResults(fmt::format("{}: {}", file, error.what()));
  }
}

}  // namespace

Side with_names_of(const Side& model, Side side) {
  // Pair benchmarks that have the same bare name: first with "/threads:N" kept, then without it.
  for (const bool keep_threads : {true, false}) {
    auto model_groups = by_bare_name(model, side, keep_threads);
    std::map<std::string, std::string> new_names;
    for (const auto& [bare_name, names] : by_bare_name(side, model, keep_threads)) {
      const std::vector<std::string>& model_names = model_groups[bare_name];
      // Without threads, pair only unique names, or "sort/threads:4" could meet "sort/threads:8".
      if (names.size() != model_names.size() || (!keep_threads && names.size() > 1)) continue;
      for (std::size_t index = 0; index < names.size(); ++index)
        new_names[names[index]] = model_names[index];
    }
    for (std::string& name : side.names) {
      if (!new_names.contains(name)) continue;
      auto entry = side.listed.extract(name);
      entry.key() = name = new_names.at(name);
      side.listed.insert(std::move(entry));
    }
  }
  return side;
}

std::size_t shared_layouts(const Sides& sides) {
  return std::max<std::size_t>(std::ranges::min(mapped(sides, &Side::layouts)), 1);
}

Side open_revision(const Project& project, const std::string& revision) {
  return side_from_program(build_revision(project, revision));
}

Side open_side(Project project, const std::string& argument) {
  const std::string name = fs::exists(argument) ? argument : apply_variant_of(project, argument);
  if (is_revision_argument(name)) return open_revision(project, name);
  // An executable accepts only a variant that changes how it is run. A saved result accepts none.
  const bool has_variant = name != argument;
  if (has_variant && (!is_program(name) || project.variants.at(project.variant).affects_build()))
    throw std::invalid_argument(argument + ": that variant needs a revision, and not a file");
  if (!is_program(name)) return read_saved_side(name);
  return side_from_program({.label = argument,
                            .files = {{fs::absolute(name), argument}},
                            .arguments = project.arguments,
                            .variables = project.environment(),
                            .directory = project.working_directory,
                            .timeout = support::Seconds(project.timeout)});
}

std::vector<std::string> select_benchmarks(const Sides& sides, const Project& project) {
  const Pattern filter(project.filter);
  const Pattern base_filter(project.base ? project.base->filter : project.filter);
  const support::Shard shard =
      project.shard.empty() ? support::Shard() : support::parse_shard(project.shard);
  std::vector<std::string> in_shard;
  std::set<std::string> selected;
  for (const Side* side : sides) {
    for (const std::string& name : side->names) {
      const std::initializer_list<std::string> both_names{name, side->listed.at(name).name};
      const bool is_wanted = filter.selects(both_names) || base_filter.selects(both_names);
      if (!is_wanted || selected.contains(name)) continue;
      if (shard.has(selected.size())) in_shard.push_back(name);
      selected.insert(name);
    }
  }
  if (selected.empty())
    throw std::invalid_argument(
        fmt::format("no benchmark matches '{}', so there is nothing to compare", project.filter));
  return in_shard;
}

}  // namespace friends4::bench
