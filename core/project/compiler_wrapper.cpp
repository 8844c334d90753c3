#include "compiler_wrapper.hpp"

#include <fmt/format.h>

#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "core/support/process/process.hpp"
#include "core/support/quoting.hpp"
#include "pattern.hpp"

namespace friends4 {
namespace {

// Maps each compiler's name to the first file of that name on the PATH.
std::map<fs::path, fs::path> compilers_on_path() {
  const Pattern is_compiler("^(.*-)?(cc|gcc|clang|(c|g|clang)[+][+])(-[0-9.]+)?$");
  std::map<fs::path, fs::path> compilers;
  for (const std::string& folder : support::split(support::variable_or("PATH", ""), ':')) {
    std::error_code unreadable;
    for (const fs::path& file : fs::directory_iterator(folder, unreadable)) {
      if (is_compiler.selects({file.filename()}) && fs::is_regular_file(file, unreadable))
        compilers.emplace(file.filename(), fs::absolute(file));
    }
  }
  return compilers;
}

// Returns the value that a build would see: from `environment`, or else from this process.
std::string value_in(const Environment& environment, const char* name) {
  return environment.contains(name) ? environment.at(name) : support::variable_or(name, "");
}

// Makes CMake compile and link through `launcher`, then the user's launcher unless that is ccache.
void set_launchers(const std::string& launcher, Environment& environment) {
  for (const char* variable : {"CMAKE_C_COMPILER_LAUNCHER", "CMAKE_CXX_COMPILER_LAUNCHER",
                               "CMAKE_C_LINKER_LAUNCHER", "CMAKE_CXX_LINKER_LAUNCHER"}) {
    const std::string theirs = value_in(environment, variable);
    environment[variable] = launcher;
    if (!theirs.empty() && !theirs.ends_with("ccache")) environment[variable] += ";" + theirs;
  }
  // If the build runs ccache itself, that would hash our wrapper and miss a compiler upgrade. So
  // make it only call the launcher, whose script does the caching.
  environment["CCACHE_DISABLE"] = "1";
  if (launcher.find(' ') == std::string::npos) environment["CCACHE_PREFIX"] = launcher;
}

}  // namespace

void wrap_compilers(const fs::path& checkout, Environment& environment, bool is_for_cmake) {
  using support::shell_word;
  const fs::path folder = checkout / "compilers";
  environment["PATH"] = folder.string() + ":" + value_in(environment, "PATH");
  std::map<fs::path, fs::path> compilers = compilers_on_path();
  // A full path bypasses the PATH, so "CC=/opt/gcc -m32" becomes "CC=FOLDER/CC/gcc -m32". CMake
  // needs the real path to find other tools beside the compiler, so it uses the launcher instead.
  for (const char* variable : {"CC", "CXX"}) {
    const std::string command = value_in(environment, variable);
    const fs::path compiler = command.substr(0, command.find(' '));
    if (is_for_cmake || !compiler.is_absolute()) continue;
    compilers[variable / compiler.filename()] = compiler;
    environment[variable] = (folder / variable / compiler.filename()).string() +
                            command.substr(compiler.string().size());
  }
  const bool may_cache = value_in(environment, "CCACHE_DISABLE").empty();
  const std::string ccache = may_cache ? support::find_program({"ccache"}).value_or("") : "";
  if (!ccache.empty())
    environment["FRIENDS4_CCACHE_DIR"] =
        support::output_of({{ccache, "--get-config", "cache_dir"}, environment});
  // Bazel clears the environment, so each wrapper has its settings written into it.
  const auto write_wrapper = [&](const fs::path& file, const std::string& compiler) {
    fs::create_directories(file.parent_path());
    support::write_file(file,
                        fmt::format("#!/bin/sh\nexec bash {} {} {} {} \"$@\"\n",
                                    shell_word(support::data_file("compile").string()),
                                    shell_word(checkout.string()), shell_word(ccache), compiler));
    fs::permissions(file, fs::perms::owner_exec, fs::perm_options::add);
  };
  for (const auto& [name, compiler] : compilers)
    write_wrapper(folder / name, shell_word(compiler.string()));
  write_wrapper(folder / "launcher", "");  // A launcher gets the compiler as its first argument.
  set_launchers(folder / "launcher", environment);
}

}  // namespace friends4
