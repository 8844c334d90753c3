// A project's settings. They come from the flags, or else from friends4.json at its root.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <memory>
#include <optional>

#include "recipe.hpp"

namespace friends4 {

struct Threshold {
  std::string pattern;  ///< Selects the benchmarks.
  double percent = 0;
};

/// A part of a benchmark's work: the functions that match a pattern.
struct NamedStep {
  std::string name;
  std::string pattern;
};

/// The key "fuzz". Its paths are from the root of the repository.
struct FuzzSettings {
  Recipe recipe;
  std::string prebuilt;
  std::vector<std::string> seeds;
  std::string dict;
  bool in_place = false;    ///< Whether the working tree is built where it is, and not in a copy.
  std::string coverage_of;  ///< The folder whose lines count.
  std::string state;        ///< The folder of --state. The file has no such key.
};

inline constexpr double highest_threshold = 1000;

struct Project : Recipe {
  fs::path repository;  ///< The top of its work tree. It is empty until `open_project`.
  std::map<std::string, Recipe> variants;  ///< Each holds only what it changes.
  std::string variant;                     ///< The variant that has been applied, if any.

  double timeout = 0;  ///< Seconds for one run.

  // These choose the benchmarks.
  std::string filter;
  std::string shard;      ///< "I/N", for part I of N.
  std::string contender;  ///< A pattern whose first group is the contender in a benchmark's name.

  // These decide the verdicts.
  std::vector<std::string> metrics;
  std::optional<double> threshold_percent;
  std::vector<Threshold> thresholds;    ///< The first that matches holds.
  std::optional<std::string> checksum;  ///< The name of a counter. Empty for none.
  std::vector<NamedStep> steps;

  std::optional<FuzzSettings> fuzz;

  /// A revision whose friends4.json applies as well, so that a change cannot loosen its own gate.
  std::string no_looser_than;
  std::shared_ptr<const Project> base;  ///< That revision's file plus the flags, or null.
};

/// Parses "PATTERN=PERCENT".
Threshold parse_threshold(const std::string& text);
/// Parses "NAME=PATTERN".
NamedStep parse_step(const std::string& text);
/// Adds the argument of "NAME=CMAKE_ARG" to that variant, and returns the name.
std::string add_variant(Project& project, const std::string& text);

/// For "HEAD:clang", applies the variant "clang" to `project` and returns "HEAD". Any other side is
/// returned as it is. Throws if there is no such variant.
std::string apply_variant_of(Project& project, const std::string& side);

/// Parses a friends4.json. Throws std::invalid_argument, whose message starts with `name`.
Project parse_project_file(std::string_view bytes, const std::string& name);
std::optional<Project> read_project_file(const fs::path& repository);

/// Returns the recipe as a JSON object for friends4.json, without its empty fields or `layouts`.
nlohmann::ordered_json keys_of(const Recipe& recipe);
/// Inserts `keys` into friends4.json, or creates it. Existing text and comments stay as they are.
void add_to_project_file(const fs::path& repository, const nlohmann::ordered_json& keys);

/// Throws std::invalid_argument for a bad setting, so that it shows before any long work.
void require_valid(const Project& project);

/// Returns a sentence for error messages, which suggests `bench init`.
std::string init_hint();

/// Returns the first folder with a CMakeLists.txt on the way from the root down to `path`, or else
/// `path` itself. Both `path` and the result are relative to the root.
fs::path top_cmake_folder(const fs::path& repository, const fs::path& path);

/// Finds the repository, and adds the settings of its friends4.json to `flags`. The working tree's
/// file is used for every revision. Throws if there is no repository, or nothing to build.
Project open_project(Project flags);

}  // namespace friends4
