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

/// Its paths start at the root of the revision's tree.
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

  List keep;
  List benchmarks_from;  ///< A revision, then the paths that are taken from it.
  int layouts = 0;       ///< 0 stands for `most_layouts`.

  List arguments;
  List variables;  ///< Environment variables, as NAME=VALUE.
  std::string working_directory;

  bool operator==(const Recipe&) const = default;

  [[nodiscard]] bool names_programs() const {
    return !targets.empty() || !build.empty() || !executables.empty();
  }
  /// Whether it sets anything besides how the program is run.
  [[nodiscard]] bool builds() const;
  /// Returns `variables` as a map. If a name is repeated, the later value wins.
  [[nodiscard]] Environment environment() const;
};

/// A key of friends4.json and its flag. It has either a text or a list.
struct RecipeKey {
  const char* key;
  const char* flag;
  const char* help;
  std::string Recipe::*text = nullptr;
  Recipe::List Recipe::*list = nullptr;
  bool takes_one = false;  ///< In the file, a string will do for a list of one.
};

/// Returns the key of every field except `layouts`.
std::span<const RecipeKey> recipe_keys();

/// Returns the recipe's targets or its executables, whichever it builds.
const Recipe::List& program_names(const Recipe& recipe);

/// Merges two recipes. What `top` sets wins, but CMake's arguments add up.
Recipe overlaid(Recipe recipe, const Recipe& top);

/// Returns the flags that give this recipe, each after a space, for a report.
std::string as_flags(const Recipe& recipe);

/// Throws std::invalid_argument if any one value is malformed.
void require_valid_values(const Recipe& recipe);
/// Throws std::invalid_argument unless the recipe has one complete way to build.
void require_buildable(const Recipe& recipe);

}  // namespace friends4
