// What the verbs must know of a project. Flags say it, or else friends4.json at the project's root.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace friends4::bench {

/// For the benchmarks that match a pattern.
struct Threshold {
  std::string pattern;
  double percent = 0;
};

inline constexpr double highest_threshold = 1000;

/// With 32, the spread between layouts alone kept a fifth of cctz's benchmarks unsure.
inline constexpr int usual_layouts = 128;
inline constexpr int most_layouts = 1024;

struct Project {
  std::filesystem::path repository;  ///< The top of its work tree. Empty until it is opened.

  // To build it.
  std::string target;
  std::vector<std::string> cmake_arguments;
  int layouts = 0;                           ///< 0 for the usual number.
  std::vector<std::string> benchmarks_from;  ///< A revision, then the paths that are taken from it.

  // To run it.
  std::vector<std::string> arguments;
  std::vector<std::string> variables;  ///< Of the environment, as NAME=VALUE.
  std::string working_directory;
  std::string filter;
  std::string shard;

  // To judge it.
  std::vector<std::string> metrics;
  std::optional<double> threshold_percent;
  std::vector<Threshold> thresholds;    ///< The first that matches holds.
  std::optional<std::string> checksum;  ///< The name of a counter. Empty for none.
};

/// From "PATTERN=PERCENT".
Threshold parse_threshold(const std::string& text);

/// Reads friends4.json. Throws std::invalid_argument, with `name`, the place and the cause.
Project parse_project_file(std::string_view bytes, const std::string& name);

/// For use before long work. Throws std::invalid_argument.
void require_valid(const Project& project);

/// Finds the repository, and takes from its friends4.json what `flags` leave open. That one file,
/// as it is now, serves for every revision. Throws if there is no repository or no target.
Project open_project(Project flags);

}  // namespace friends4::bench
