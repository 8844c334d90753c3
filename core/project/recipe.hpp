// How a revision is built and run, and the keys and flags that say so.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace friends4 {

namespace fs = std::filesystem;
using Environment = std::map<std::string, std::string>;

inline constexpr int most_layouts = 1024;

/// How to build and run a revision. `recipe_keys` describes the fields. Paths start at the root.
struct Recipe {
  using List = std::vector<std::string>;

  // With CMake.
  List targets;
  List cmake_arguments;
  std::string source;
  std::string preset;

  // With any other build.
  std::string build;
  List executables;

  List keep;             ///< Untracked files that are copied into every checkout.
  List benchmarks_from;  ///< A revision, then the paths that are taken from it.
  int layouts = 0;       ///< 0 stands for `most_layouts`.

  List arguments;
  List variables;  ///< Environment variables, as NAME=VALUE.
  std::string working_directory;

  bool operator==(const Recipe&) const = default;

  [[nodiscard]] bool names_programs() const {
    return !targets.empty() || !build.empty() || !executables.empty();
  }
  /// Whether any setting affects the build, and not just how the program is run.
  [[nodiscard]] bool affects_build() const;
  /// Returns `variables` as a map. If a name is repeated, the later value wins.
  [[nodiscard]] Environment environment() const;
};

/// Ties a field of Recipe to its key in friends4.json and its flag. Either `text` or `list` is set.
struct RecipeKey {
  const char* key;
  const char* flag;
  const char* help;
  std::string Recipe::*text = nullptr;
  Recipe::List Recipe::*list = nullptr;
  bool accepts_string = false;  ///< Whether the file may have "a" in place of ["a"].
};

/// Returns the key of every field except `layouts`.
std::span<const RecipeKey> recipe_keys();

/// Returns the recipe's targets or its executables, whichever it builds.
const Recipe::List& program_names(const Recipe& recipe);

/// Merges two recipes. Each field that `top` sets wins, except that CMake arguments are appended.
Recipe overlaid(Recipe recipe, const Recipe& top);

/// Writes the recipe as flags for a report, such as " --target speed --cmake-arg=-DFAST=ON".
std::string as_flags(const Recipe& recipe);

void require_valid_values(const Recipe& recipe);
/// Throws std::invalid_argument unless the recipe has one complete way to build.
void require_buildable(const Recipe& recipe);

}  // namespace friends4
