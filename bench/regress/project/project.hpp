// What the verbs must know of a project. Flags say it, or else friends4.json at the project's root.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace friends4::bench {

/// For the benchmarks that match a pattern.
struct Threshold {
  std::string pattern;
  double percent = 0;
};

/// A part of a benchmark's work: the functions that match a pattern.
struct NamedStep {
  std::string name;
  std::string pattern;
};

inline constexpr double highest_threshold = 1000;

/// With 32, the spread between layouts alone kept a fifth of cctz's benchmarks unsure.
inline constexpr int usual_layouts = 128;
inline constexpr int most_layouts = 1024;

/// How a revision is built and run.
struct Recipe {
  std::string target;
  std::vector<std::string> cmake_arguments;
  int layouts = 0;                           ///< 0 for the usual number.
  std::vector<std::string> benchmarks_from;  ///< A revision, then the paths that are taken from it.

  std::vector<std::string> arguments;
  std::vector<std::string> variables;  ///< Of the environment, as NAME=VALUE.
  std::string working_directory;

  /// Whether it says anything of building.
  [[nodiscard]] bool builds() const {
    return !target.empty() || !cmake_arguments.empty() || layouts != 0 || !benchmarks_from.empty();
  }
};

struct Project : Recipe {
  std::filesystem::path repository;        ///< The top of its work tree. Empty until it is opened.
  std::map<std::string, Recipe> variants;  ///< What each sets otherwise.
  std::string variant;                     ///< The one that the recipe has taken in, if any.

  // To choose its benchmarks.
  std::string filter;
  std::string shard;
  std::string contender;

  // To judge it.
  std::vector<std::string> metrics;
  std::optional<double> threshold_percent;
  std::vector<Threshold> thresholds;    ///< The first that matches holds.
  std::optional<std::string> checksum;  ///< The name of a counter. Empty for none.
  std::vector<NamedStep> steps;
};

/// From "PATTERN=PERCENT".
Threshold parse_threshold(const std::string& text);

/// From "NAME=PATTERN".
NamedStep parse_step(const std::string& text);

/// The flags that give this recipe, each after a space.
std::string as_flags(const Recipe& recipe);

/// From "NAME=CMAKE_ARG". Returns the name.
std::string add_variant(Project& project, const std::string& text);

/// For "SIDE:NAME", puts that variant into the project's recipe and returns "SIDE". Throws if it
/// has no such variant.
std::string take_variant(Project& project, const std::string& side);

/// Reads friends4.json. Throws std::invalid_argument, with `name`, the place and the cause.
Project parse_project_file(std::string_view bytes, const std::string& name);

/// For use before long work. Throws std::invalid_argument.
void require_valid(const Project& project);

/// Finds the repository, and takes from its friends4.json what `flags` leave open. That one file,
/// as it is now, serves for every revision. Throws if there is no repository or no target.
Project open_project(Project flags);

}  // namespace friends4::bench
