#include "recipe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "core/support/quoting.hpp"

namespace friends4 {
namespace {

constexpr RecipeKey all_keys[]{
    {"target", "--target", "Build this CMake target of the git repository that you are in", nullptr,
     &Recipe::targets, /*accepts_string=*/true},
    {"cmake_args", "--cmake-arg", "Configure with this too", nullptr, &Recipe::cmake_arguments},
    {"source", "--source", "The folder of the CMake project", &Recipe::source},
    {"preset", "--preset", "Configure with this CMake preset", &Recipe::preset},
    {"build", "--build", "Without CMake: a shell command that builds a revision", &Recipe::build},
    {"executable", "--executable", "A program that --build makes", nullptr, &Recipe::executables,
     /*accepts_string=*/true},
    {"keep", "--keep", "Bring these files, which git ignores, to every revision", nullptr,
     &Recipe::keep, /*accepts_string=*/true},
    {"args", "--arg", "An argument for the executable", nullptr, &Recipe::arguments},
    {"env", "--env", "NAME=VALUE for the executable", nullptr, &Recipe::variables},
    {"working_directory", "--working-directory",
     "Where it runs; for a revision, from the root of its tree", &Recipe::working_directory},
    {"benchmarks_from", "--benchmarks-from",
     "REV PATH...: build every revision with these files as they are at REV", nullptr,
     &Recipe::benchmarks_from}};

// Throws on a path that leaves the tree, since it would name the same file for every revision.
void require_in_tree(const std::string& flag, const Recipe::List& paths) {
  for (const std::string& path : paths) {
    const fs::path normal = fs::path(path).lexically_normal();
    if (normal.is_absolute() || (!normal.empty() && *normal.begin() == ".."))
      throw std::invalid_argument(
          fmt::format("{} takes a path from the root of the repository, not {}", flag, path));
  }
}

}  // namespace

bool Recipe::affects_build() const {
  Recipe run_settings_alone{};
  run_settings_alone.arguments = arguments;
  run_settings_alone.variables = variables;
  run_settings_alone.working_directory = working_directory;
  return *this != run_settings_alone;
}

Environment Recipe::environment() const {
  Environment by_name;
  for (const std::string& text : variables)
    by_name[text.substr(0, text.find('='))] = text.substr(text.find('=') + 1);
  return by_name;
}

std::span<const RecipeKey> recipe_keys() { return all_keys; }

const Recipe::List& program_names(const Recipe& recipe) {
  return recipe.build.empty() ? recipe.targets : recipe.executables;
}

Recipe overlaid(Recipe recipe, const Recipe& top) {
  // If `top` chooses CMake targets or --build, drop the settings of the other way to build.
  if (!top.targets.empty()) {
    recipe.build.clear();
    recipe.executables.clear();
  } else if (!top.build.empty()) {
    recipe.targets = recipe.cmake_arguments = {};
    recipe.source = recipe.preset = "";
  }
  for (const RecipeKey& each : all_keys) {
    if (each.text != nullptr) {
      if (!(top.*each.text).empty()) recipe.*each.text = top.*each.text;
    } else if (each.list == &Recipe::cmake_arguments) {
      std::ranges::copy(top.cmake_arguments, std::back_inserter(recipe.cmake_arguments));
    } else if (!(top.*each.list).empty()) {
      recipe.*each.list = top.*each.list;
    }
  }
  if (top.layouts != 0) recipe.layouts = top.layouts;
  return recipe;
}

std::string as_flags(const Recipe& recipe) {
  std::string flags;
  for (const RecipeKey& each : all_keys) {
    const Recipe::List values =
        each.list != nullptr ? recipe.*each.list : Recipe::List{recipe.*each.text};
    for (const std::string& value : values) {
      if (value.empty() && each.list == nullptr) continue;
      // A flag is repeated for each value, except --benchmarks-from, which takes them all at once.
      const bool is_first = &value == &values.front();
      const bool needs_flag = is_first || each.list != &Recipe::benchmarks_from;
      if (needs_flag) flags += std::string(" ") + each.flag;
      flags += needs_flag && value.starts_with('-') ? "=" : " ";
      flags += support::redacted_word(each.flag, value);
    }
  }
  return flags;
}

void require_valid_values(const Recipe& recipe) {
  for (const std::string& variable : recipe.variables) {
    if (variable.find('=') == std::string::npos || variable.starts_with('='))
      throw std::invalid_argument("--env takes NAME=VALUE, not " + variable);
  }
  if (recipe.benchmarks_from.size() == 1)
    throw std::invalid_argument("--benchmarks-from takes a revision and then at least one path");
  require_in_tree("--source", {recipe.source});
  require_in_tree("--executable", recipe.executables);
  require_in_tree("--keep", recipe.keep);
  for (const std::string& name : program_names(recipe)) {
    if (std::ranges::count(program_names(recipe), name) > 1)
      throw std::invalid_argument("the program " + name + " is named twice");
  }
}

void require_buildable(const Recipe& recipe) {
  if (recipe.build.empty() != recipe.executables.empty())
    throw std::invalid_argument(
        "--build and --executable go together: the command, and what it makes");
  const bool uses_cmake = !recipe.targets.empty() || !recipe.cmake_arguments.empty() ||
                          !recipe.source.empty() || !recipe.preset.empty();
  if (uses_cmake && !recipe.build.empty())
    throw std::invalid_argument(
        "--build takes the place of --target, --cmake-arg, --source and --preset; say those in its "
        "command");
}

}  // namespace friends4
