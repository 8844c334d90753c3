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

}  // namespace

void wrap_compilers(const fs::path& checkout, Environment& environment, bool is_for_cmake) {
  using support::shell_word;
  const auto value_of = [&](const char* name) {
    return environment.contains(name) ? environment[name] : support::variable_or(name, "");
  };
  const fs::path folder = checkout / "compilers";
  environment["PATH"] = folder.string() + ":" + value_of("PATH");
  std::map<fs::path, fs::path> compilers = compilers_on_path();
  for (const char* variable : {"CC", "CXX"}) {
    const std::string command = value_of(variable);
    const fs::path compiler = command.substr(0, command.find(' '));
    // CMake looks for other tools beside CC and CXX, so for it they stay as they are.
    if (is_for_cmake || !compiler.is_absolute()) continue;
    compilers[variable / compiler.filename()] = compiler;
    environment[variable] = (folder / variable / compiler.filename()).string() +
                            command.substr(compiler.string().size());
  }
  const std::string ccache =
      value_of("CCACHE_DISABLE").empty() ? support::find_program({"ccache"}).value_or("") : "";
  if (!ccache.empty())
    environment["FRIENDS4_CCACHE_DIR"] =
        support::output_of({{ccache, "--get-config", "cache_dir"}, environment});
  // Bazel clears the environment, so each wrapper has its settings written into it.
  const auto write = [&](const fs::path& file, const std::string& compiler) {
    fs::create_directories(file.parent_path());
    support::write_file(file,
                        fmt::format("#!/bin/sh\nexec bash {} {} {} {} \"$@\"\n",
                                    shell_word(support::data_file("compile").string()),
                                    shell_word(checkout.string()), shell_word(ccache), compiler));
    fs::permissions(file, fs::perms::owner_exec, fs::perm_options::add);
  };
  for (const auto& [name, compiler] : compilers)
    write(folder / name, shell_word(compiler.string()));
  const std::string launcher = folder / "launcher";
  write(launcher, "");
  for (const char* variable : {"CMAKE_C_COMPILER_LAUNCHER", "CMAKE_CXX_COMPILER_LAUNCHER",
                               "CMAKE_C_LINKER_LAUNCHER", "CMAKE_CXX_LINKER_LAUNCHER"}) {
    const std::string own = value_of(variable);
    environment[variable] =
        own.empty() || own.ends_with("ccache") ? launcher : fmt::format("{};{}", launcher, own);
  }
  // A build's own ccache would take a wrapper for the compiler, and miss an upgrade behind it. So
  // it is told only to call the script, which does the caching.
  environment["CCACHE_DISABLE"] = "1";
  if (launcher.find(' ') == std::string::npos) environment["CCACHE_PREFIX"] = launcher;
}

}  // namespace friends4
