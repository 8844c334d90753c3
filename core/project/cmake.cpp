#include "cmake.hpp"

#include <algorithm>

#include "core/support/installation.hpp"
#include "core/support/json_file.hpp"
#include "pattern.hpp"

namespace friends4 {
namespace {

namespace fs = std::filesystem;

// CMake's file API: it answers a query that lies in the build folder.
fs::path api_in(const fs::path& folder) { return folder / "build/.cmake/api/v1"; }

// Its only one, or else the release among several.
support::Json configuration_model(const fs::path& folder) {
  support::Json model;
  for (const fs::path& file : fs::directory_iterator(api_in(folder) / "reply")) {
    if (file.filename().string().starts_with("codemodel-"))
      model = support::Json::parse(support::read_file(file));
  }
  support::Json chosen = model["configurations"][0];
  for (const char* name : {"RelWithDebInfo", "Release"}) {
    for (const support::Json& each : model["configurations"]) {
      if (each["name"] == name) chosen = each;
    }
  }
  chosen["source"] = model["paths"]["source"];
  return chosen;
}

}  // namespace

support::Command configure_command(const Recipe& recipe, const fs::path& folder) {
  support::require_program({"ninja"}, "ninja-build");
  fs::remove_all(api_in(folder));
  fs::create_directories(api_in(folder) / "query");
  support::write_file(api_in(folder) / "query/codemodel-v2", "");
  std::vector<std::string> words{"cmake", "-S" + (folder / "source" / recipe.source).string(),
                                 "-B" + (folder / "build").string()};
  if (recipe.preset.empty()) {
    words.insert(words.end(),
                 {"-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_CONFIGURATION_TYPES=Release"});
  } else {
    words.push_back("--preset=" + recipe.preset);
  }
  words.insert(words.end(), recipe.cmake_arguments.begin(), recipe.cmake_arguments.end());
  // For a preset that names neither.
  return {words, {{"CMAKE_BUILD_TYPE", "Release"}, {"CMAKE_GENERATOR", "Ninja"}}, folder};
}

std::string configuration_in(const fs::path& folder) {
  const std::string name = configuration_model(folder)["name"];
  return name.empty() ? "Release" : name;
}

std::vector<CMakeExecutable> executables_in(const fs::path& folder) {
  const support::Json model = configuration_model(folder);
  const fs::path project = model["source"].get<std::string>();
  std::vector<CMakeExecutable> executables;
  for (const support::Json& listed : model["targets"]) {
    const support::Json target = support::Json::parse(
        support::read_file(api_in(folder) / "reply" / listed["jsonFile"].get<std::string>()));
    if (target["type"] != "EXECUTABLE") continue;
    CMakeExecutable& added = executables.emplace_back();
    added.name = target["name"];
    added.file = folder / "build" / target["artifacts"][0]["path"].get<std::string>();
    for (const support::Json& source : target.value("sources", support::Json::array()))
      added.sources.push_back(
          fs::proximate(project / source["path"].get<std::string>(), folder / "source"));
  }
  return executables;
}

std::map<std::string, bool> options_in(const fs::path& folder) {
  const Pattern is_on("=([Oo][Nn]|[Tt][Rr][Uu][Ee]|[Yy]([Ee][Ss])?|1)$");
  std::map<std::string, bool> options;
  std::ifstream cache(folder / "build/CMakeCache.txt");
  for (std::string line; std::getline(cache, line);) {
    const std::size_t type = line.find(":BOOL=");
    if (type != std::string::npos && !line.starts_with("//"))
      options[line.substr(0, type)] = is_on.selects({line});
  }
  return options;
}

std::vector<std::string> unused_variables(const Recipe& recipe, const std::string& log) {
  const std::size_t list = log.find("Manually-specified variables were not used");
  std::vector<std::string> names;
  for (const std::string& argument : recipe.cmake_arguments) {
    const std::string name = argument.substr(0, argument.find_first_of(":="));
    if (name.starts_with("-D") && log.find("    " + name.substr(2) + "\n", list) != log.npos)
      names.push_back(name.substr(2));
  }
  return names;
}

}  // namespace friends4
