#include "project.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "core/support/mapped.hpp"
#include "core/support/report/table.hpp"
#include "core/support/shard.hpp"
#include "core/support/terminal.hpp"
#include "git.hpp"
#include "pattern.hpp"

namespace friends4 {
namespace {

// Returns the repository to measure: the current one, if the flags or its friends4.json say what to
// build, or else friends4's own. Throws rather than fall back if the current one has benchmarks.
fs::path choose_repository(bool names_programs) {
  const std::optional<fs::path> current = repository_of(".");
  if (current && (names_programs || fs::exists(*current / support::settings_file_name)))
    return *current;
  if (names_programs)
    throw std::runtime_error("--target and --build need a git repository; run them inside one");
  const auto own =
      support::folder_above_with(support::program_folder(), support::settings_file_name);
  if (!own || (current && !sources_with_benchmarks(*current).empty()))
    throw std::runtime_error(
        "a git revision needs --target, or a friends4.json at the root of its repository. " +
        init_hint());
  if (current)
    support::note(fmt::format("This repository has no friends4.json, so {} is measured. {}",
                              own->string(), init_hint()));
  return *own;
}

// Few characters are allowed, so that ":/fix" or "@{10:30}" is not mistaken for REVISION:VARIANT.
bool is_variant_name(const std::string& text) {
  return Pattern("^[[:alnum:]_][[:alnum:]_.+-]*$").selects({text});
}

// Returns `flags`, with the value from friends4.json for each setting that no flag gives.
Project with_defaults_from(Project file, Project flags) {
  static_cast<Recipe&>(flags) = overlaid(file, flags);
  for (const auto& [name, variant] : flags.variants)
    file.variants[name] = overlaid(file.variants[name], variant);
  flags.variants = file.variants;
  flags.steps = file.steps;
  if (flags.filter.empty()) flags.filter = file.filter;
  if (flags.shard.empty()) flags.shard = file.shard;
  if (flags.contender.empty()) flags.contender = file.contender;
  if (flags.metrics.empty()) flags.metrics = file.metrics;
  if (flags.layouts == 0) flags.layouts = most_layouts;
  if (!flags.checksum) flags.checksum = file.checksum;
  if (!flags.threshold_percent) flags.threshold_percent = file.threshold_percent;
  // The first threshold that matches holds, so those of the flags stay in front.
  flags.thresholds.insert(flags.thresholds.end(), file.thresholds.begin(), file.thresholds.end());
  return flags;
}

// Returns the settings at the revision of --no-looser-than, or null if it has no friends4.json.
std::shared_ptr<const Project> base_settings(const Project& flags) {
  const std::string file = std::string(":") + support::settings_file_name;
  const support::Exit shown =
      support::run(git(flags.repository, {"show", commit_id(flags, flags.no_looser_than) + file}));
  if (!shown.succeeded()) return nullptr;
  return std::make_shared<Project>(
      with_defaults_from(parse_project_file(shown.out, flags.no_looser_than + file), flags));
}

// Makes `project` check as much as `base`: takes its shard and checksum, and adds its metrics.
void tighten_to(const Project& base, Project& project) {
  project.shard = base.shard;
  if (!base.checksum.value_or("").empty()) project.checksum = base.checksum;
  const std::vector<std::string> default_metrics{"time"};
  if (project.metrics.empty()) project.metrics = default_metrics;
  for (const std::string& each : base.metrics.empty() ? default_metrics : base.metrics)
    find_or_add(project.metrics, each);
}

}  // namespace

Threshold parse_threshold(const std::string& text) {
  const std::size_t equals_at = text.rfind('=');
  const char* const number = text.c_str() + equals_at + 1;
  char* end = nullptr;
  const double percent = std::strtod(number, &end);
  if (equals_at == std::string::npos || end == number || *end != 0)
    throw std::invalid_argument("--threshold-for takes PATTERN=PERCENT, such as ^io/=10, not " +
                                text);
  return {text.substr(0, equals_at), percent};
}

NamedStep parse_step(const std::string& text) {
  const std::size_t equals_at = text.find('=');
  if (equals_at == std::string::npos)
    throw std::invalid_argument("--step takes NAME=PATTERN, such as 'parsing=^parse_', not " +
                                text);
  return {text.substr(0, equals_at), text.substr(equals_at + 1)};
}

std::string init_hint() {
  return fmt::format("'{} bench init' finds a project's programs.", support::launcher());
}

std::string add_variant(Project& project, const std::string& text) {
  const std::size_t equals_at = text.find('=');
  if (equals_at == std::string::npos || text.starts_with('-') || equals_at + 1 == text.size())
    throw std::invalid_argument(
        "--variant takes NAME=CMAKE_ARG, such as clang=-DCMAKE_CXX_COMPILER=clang++, not " + text);
  project.variants[text.substr(0, equals_at)].cmake_arguments.push_back(text.substr(equals_at + 1));
  return text.substr(0, equals_at);
}

std::string apply_variant_of(Project& project, const std::string& side) {
  const std::size_t colon = side.rfind(':');
  const std::string name = side.substr(colon + 1);
  if (colon == std::string::npos || colon == 0 || side.starts_with(":/") || !is_variant_name(name))
    return side;
  if (!project.variants.contains(name)) {
    const auto known = mapped(project.variants, [](const auto& each) { return each.first; });
    throw std::invalid_argument(fmt::format(
        "{}: no variant is called '{}'. {}", side, name,
        known.empty() ? "Define it with --variant " + name + "=CMAKE_ARG, or in friends4.json"
                      : "The variants are " + support::list_in_words(known)));
  }
  // Put the project's arguments and variables before the variant's, or `overlaid` would drop them.
  Recipe variant = project.variants[name];
  for (const auto list : {&Recipe::arguments, &Recipe::variables})
    (variant.*list).insert((variant.*list).begin(), (project.*list).begin(), (project.*list).end());
  static_cast<Recipe&>(project) = overlaid(project, variant);
  project.variant = name;
  if (!project.repository.empty()) require_buildable(project);
  return side.substr(0, colon);
}

void require_valid(const Project& project) {
  require_valid_values(project);
  for (const auto& [name, variant] : project.variants) {
    if (!is_variant_name(name))
      throw std::invalid_argument("'" + name +
                                  "' cannot name a variant; use letters, digits and _.+-");
    require_valid_values(variant);
  }
  // The filter and --threshold need the same checks as a --threshold-for, so treat them as one.
  std::vector<Threshold> all = project.thresholds;
  all.push_back({project.filter, project.threshold_percent.value_or(0)});
  for (const Threshold& each : all) {
    const Pattern throws_if_invalid(each.pattern);
    if (each.percent >= 0 && each.percent <= highest_threshold) continue;
    throw std::invalid_argument(fmt::format("a threshold is from 0 to {} percent, not {}",
                                            highest_threshold, each.percent));
  }
  if (!project.shard.empty()) support::parse_shard(project.shard);  // Throws if it is invalid.
  if (!project.benchmarks_from.empty() && project.repository.empty())
    throw std::invalid_argument("--benchmarks-from is for sides that are revisions");
}

fs::path top_cmake_folder(const fs::path& repository, const fs::path& path) {
  fs::path folder;
  for (const fs::path& step : path) {
    if (fs::exists(repository / folder / "CMakeLists.txt") || step == "." || step == "..") break;
    folder /= step;
  }
  return folder;
}

Project open_project(Project flags) {
  flags.repository = choose_repository(flags.names_programs());
  if (!flags.no_looser_than.empty()) flags.base = base_settings(flags);
  flags = with_defaults_from(read_project_file(flags.repository).value_or(Project()), flags);
  if (flags.base) tighten_to(*flags.base, flags);
  if (!flags.names_programs())
    throw std::runtime_error("friends4.json names no \"target\"; add one, or pass --target. " +
                             init_hint());
  if (flags.source.empty() && flags.build.empty())
    flags.source =
        top_cmake_folder(flags.repository, fs::relative(fs::current_path(), flags.repository));
  require_buildable(flags);
  return flags;
}

}  // namespace friends4
