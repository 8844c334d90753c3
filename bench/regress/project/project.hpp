// What the verbs must know of a project. Flags say it, or else friends4.json at the project's root.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace friends4::bench {

struct Project {
  std::filesystem::path repository;  ///< The top of its work tree. Empty until it is opened.
  std::string target;
  std::vector<std::string> cmake_arguments;
  std::string filter;
};

/// Finds the repository, and takes from its friends4.json what `flags` leave open. That one file,
/// as it is now, serves for every revision. Throws if there is no repository or no target.
Project open_project(Project flags);

}  // namespace friends4::bench
