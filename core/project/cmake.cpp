#include "cmake.hpp"

#include "core/support/installation.hpp"
#include "core/support/json_file.hpp"
#include "pattern.hpp"

namespace friends4 {
namespace {

// A query in this folder makes CMake's configure step describe the targets there, as JSON.
fs::path file_api_folder(const fs::path& folder) { return folder / "build/.cmake/api/v1"; }

}  // namespace

support::Command configure_command(const Recipe& recipe, const fs::path& folder) {
  support::require_program({"ninja"}, "ninja-build");
  fs::remove_all(file_api_folder(folder));
  fs::create_directories(file_api_folder(folder) / "query");
  support::write_file(file_api_folder(folder) / "query/codemodel-v2", "");
  std::vector<std::string> words{"cmake", "-S" + (folder / "source" / recipe.source).string(),
                                 "-B" + (folder / "build").string()};
  if (recipe.preset.empty()) {
    words.insert(words.end(),
                 {"-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_CONFIGURATION_TYPES=Release"});
  } else {
    words.push_back("--preset=" + recipe.preset);
  }
  words.insert(words.end(), recipe.cmake_arguments.begin(), recipe.cmake_arguments.end());
  // CMake falls back on these environment variables if no build type or no generator is named.
  return {words, {{"CMAKE_BUILD_TYPE", "Release"}, {"CMAKE_GENERATOR", "Ninja"}}, folder};
}

CMakeConfiguration read_cmake_configuration(const fs::path& folder) {
  const fs::path replies = file_api_folder(folder) / "reply";
  support::Json model;
  for (const fs::path& file : fs::directory_iterator(replies)) {
    if (file.filename().string().starts_with("codemodel-"))
      model = support::Json::parse(support::read_file(file));
  }
  support::Json chosen = model["configurations"][0];
  for (const char* name : {"RelWithDebInfo", "Release"}) {  // The last match wins.
    for (const support::Json& each : model["configurations"]) {
      if (each["name"] == name) chosen = each;
    }
  }
  CMakeConfiguration configuration{chosen["name"].get<std::string>()};
  if (configuration.name.empty()) configuration.name = "Release";
  const fs::path project = model["paths"]["source"].get<std::string>();
  for (const support::Json& listed : chosen["targets"]) {
    const support::Json target =
        support::Json::parse(support::read_file(replies / listed["jsonFile"].get<std::string>()));
    if (target["type"] != "EXECUTABLE") continue;
    CMakeExecutable& added = configuration.executables.emplace_back();
    added.name = target["name"];
    added.file = folder / "build" / target["artifacts"][0]["path"].get<std::string>();
    for (const support::Json& source : target.value("sources", support::Json::array()))
      added.sources.push_back(
          fs::proximate(project / source["path"].get<std::string>(), folder / "source"));
  }
  return configuration;
}

std::map<std::string, bool> boolean_options_in(const fs::path& folder) {
  const Pattern is_on("=([Oo][Nn]|[Tt][Rr][Uu][Ee]|[Yy]([Ee][Ss])?|1)$");
  std::map<std::string, bool> options;
  std::ifstream cache(folder / "build/CMakeCache.txt");
  for (std::string line; std::getline(cache, line);) {  // Such as "BUILD_TESTS:BOOL=ON".
    const std::size_t name_end = line.find(":BOOL=");
    if (name_end != std::string::npos && !line.starts_with("//"))
      options[line.substr(0, name_end)] = is_on.selects({line});
  }
  return options;
}

std::vector<std::string> names_of_defined_variables(const Recipe& recipe) {
  std::vector<std::string> names;
  for (const std::string& each : recipe.cmake_arguments) {
    if (each.starts_with("-D")) names.push_back(each.substr(2, each.find_first_of(":=") - 2));
  }
  return names;
}

}  // namespace friends4
