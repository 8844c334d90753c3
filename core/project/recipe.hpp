// How a revision is built and run, and the keys and flags that say so.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

namespace friends4 {

using Environment = std::map<std::string, std::string>;

inline constexpr int most_layouts = 1024;

/// Its paths are from the root of the revision's tree.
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
  int layouts = 0;       ///< 0 for the most.

  List arguments;
  List variables;  ///< Of the environment, as NAME=VALUE.
  std::string working_directory;

  bool operator==(const Recipe&) const = default;

  [[nodiscard]] bool names_programs() const {
    return !targets.empty() || !build.empty() || !executables.empty();
  }
  /// Whether it says anything of building.
  [[nodiscard]] bool builds() const;
  /// Its variables by name. Of two with one name, the later holds.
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

/// All but `layouts`.
std::span<const RecipeKey> recipe_keys();

/// Its targets or its executables.
const Recipe::List& program_names(const Recipe& recipe);

/// What `top` sets wins, but CMake's arguments add up.
Recipe overlaid(Recipe recipe, const Recipe& top);

/// The flags that give it, each after a space, for a report.
std::string as_flags(const Recipe& recipe);

/// Of each value alone. Throws std::invalid_argument.
void require_valid_values(const Recipe& recipe);
/// That it has one way to build, and all that this needs. Throws std::invalid_argument.
void require_buildable(const Recipe& recipe);

}  // namespace friends4
