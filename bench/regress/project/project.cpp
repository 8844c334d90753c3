#include "project.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bench/report/mapped.hpp"
#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "core/support/quoting.hpp"
#include "core/support/report/table.hpp"
#include "core/support/shard.hpp"
#include "git.hpp"
#include "old_releases.hpp"
#include "pattern.hpp"

namespace friends4::bench {
namespace {

namespace fs = std::filesystem;

std::optional<Project> described_in(const fs::path& repository) {
  const fs::path file = repository / support::settings_file_name;
  if (fs::exists(file)) return parse_project_file(support::read_file(file), fs::proximate(file));
  if (fs::exists(repository / old_releases::telltale_file))
    return parse_project_file(old_releases::project_file, "");
  return std::nullopt;
}

// The current one. With nothing to go on there, the one that this program was built in will do.
fs::path choose_repository(bool has_target) {
  const std::optional<fs::path> current = repository_of(".");
  if (current && (has_target || described_in(*current))) return *current;
  if (has_target) throw std::runtime_error("--target needs a git repository; run it inside one");
  if (const auto own =
          support::folder_above_with(support::program_folder(), support::settings_file_name))
    return *own;
  throw std::runtime_error(
      "a git revision needs --target, or a friends4.json at the root of its repository");
}

// What `top` sets wins, but CMake's arguments add up.
Recipe overlaid(Recipe recipe, const Recipe& top) {
  for (const auto text : {&Recipe::target, &Recipe::working_directory}) {
    if (!(top.*text).empty()) recipe.*text = top.*text;
  }
  for (const auto list : {&Recipe::arguments, &Recipe::variables, &Recipe::benchmarks_from}) {
    if (!(top.*list).empty()) recipe.*list = top.*list;
  }
  if (top.layouts != 0) recipe.layouts = top.layouts;
  std::ranges::copy(top.cmake_arguments, std::back_inserter(recipe.cmake_arguments));
  return recipe;
}

// Nothing that git may write after a colon in a revision, as in ":/fix" or "@{10:30}".
bool is_variant_name(const std::string& text) {
  return Pattern("^[[:alnum:]_][[:alnum:]_.+-]*$").selects({text});
}

void require_valid_recipe(const Recipe& recipe) {
  for (const std::string& variable : recipe.variables) {
    if (variable.find('=') == std::string::npos || variable.starts_with('='))
      throw std::invalid_argument("--env takes NAME=VALUE, not " + variable);
  }
  if (recipe.benchmarks_from.size() == 1)
    throw std::invalid_argument("--benchmarks-from takes a revision and then at least one path");
}

}  // namespace

Threshold parse_threshold(const std::string& text) {
  const std::size_t sign = text.rfind('=');
  const char* const number = text.c_str() + sign + 1;
  char* end = nullptr;
  const double percent = std::strtod(number, &end);
  if (sign == std::string::npos || end == number || *end != 0)
    throw std::invalid_argument("--threshold-for takes PATTERN=PERCENT, such as ^io/=10, not " +
                                text);
  return {text.substr(0, sign), percent};
}

NamedStep parse_step(const std::string& text) {
  const std::size_t sign = text.find('=');
  if (sign == std::string::npos)
    throw std::invalid_argument("--step takes NAME=PATTERN, such as 'parsing=^parse_', not " +
                                text);
  return {text.substr(0, sign), text.substr(sign + 1)};
}

std::string as_flags(const Recipe& recipe) {
  using support::shell_word;
  std::string text = recipe.target.empty() ? "" : " --target " + shell_word(recipe.target);
  for (const std::string& each : recipe.cmake_arguments) text += " --cmake-arg=" + shell_word(each);
  for (const std::string& each : recipe.arguments) text += " --arg=" + shell_word(each);
  for (const std::string& each : recipe.variables) text += " --env " + shell_word(each);
  if (!recipe.working_directory.empty())
    text += " --working-directory " + shell_word(recipe.working_directory);
  if (!recipe.benchmarks_from.empty()) text += " --benchmarks-from";
  for (const std::string& each : recipe.benchmarks_from) text += " " + shell_word(each);
  return text;
}

std::string add_variant(Project& project, const std::string& text) {
  const std::size_t sign = text.find('=');
  if (sign == std::string::npos || text.starts_with('-') || sign + 1 == text.size())
    throw std::invalid_argument(
        "--variant takes NAME=CMAKE_ARG, such as clang=-DCMAKE_CXX_COMPILER=clang++, not " + text);
  project.variants[text.substr(0, sign)].cmake_arguments.push_back(text.substr(sign + 1));
  return text.substr(0, sign);
}

std::string take_variant(Project& project, const std::string& side) {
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
  // A variant that lost the project's own settings would differ in more than it says.
  Recipe variant = project.variants[name];
  for (const auto list : {&Recipe::arguments, &Recipe::variables})
    (variant.*list).insert((variant.*list).begin(), (project.*list).begin(), (project.*list).end());
  static_cast<Recipe&>(project) = overlaid(project, variant);
  project.variant = name;
  return side.substr(0, colon);
}

void require_valid(const Project& project) {
  require_valid_recipe(project);
  for (const auto& [name, variant] : project.variants) {
    if (!is_variant_name(name))
      throw std::invalid_argument("'" + name +
                                  "' cannot name a variant; use letters, digits and _.+-");
    require_valid_recipe(variant);
  }
  std::vector<Threshold> all = project.thresholds;
  all.push_back({project.filter, project.threshold_percent.value_or(0)});
  for (const Threshold& each : all) {
    const Pattern compiles(each.pattern);
    if (each.percent >= 0 && each.percent <= highest_threshold) continue;
    throw std::invalid_argument(fmt::format("a threshold is from 0 to {} percent, not {}",
                                            highest_threshold, each.percent));
  }
  if (!project.shard.empty()) support::parse_shard(project.shard);
  if (!project.benchmarks_from.empty() && project.repository.empty())
    throw std::invalid_argument("--benchmarks-from is for sides that are revisions");
}

Project open_project(Project flags) {
  flags.repository = choose_repository(!flags.target.empty());
  Project file = described_in(flags.repository).value_or(Project());
  static_cast<Recipe&>(flags) = overlaid(file, flags);
  for (const auto& [name, variant] : flags.variants)
    file.variants[name] = overlaid(file.variants[name], variant);
  flags.variants = file.variants;
  flags.steps = file.steps;
  for (const auto text : {&Project::filter, &Project::shard, &Project::contender}) {
    if ((flags.*text).empty()) flags.*text = file.*text;
  }
  if (flags.metrics.empty()) flags.metrics = file.metrics;
  if (flags.layouts == 0) flags.layouts = usual_layouts;
  if (!flags.checksum) flags.checksum = file.checksum;
  if (!flags.threshold_percent) flags.threshold_percent = file.threshold_percent;
  // These add up, in the order that lets a flag win.
  flags.thresholds.insert(flags.thresholds.end(), file.thresholds.begin(), file.thresholds.end());
  if (flags.target.empty())
    throw std::runtime_error("friends4.json names no \"target\"; add one, or pass --target");
  return flags;
}

}  // namespace friends4::bench
