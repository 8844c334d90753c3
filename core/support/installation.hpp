// Where this program, its files and the tools that it runs are.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace friends4::support {

extern const std::string_view version;

/// The folder of the running program and of the other friends4 programs.
std::filesystem::path program_folder();

/// A file that is installed with the programs, such as a language's adapter.
std::filesystem::path data_file(std::string_view name);

/// A library that is installed with the programs, to be linked or preloaded into users' programs.
std::filesystem::path library_file(std::string_view name);

/// The nearest folder that has `file`, from `start` upwards.
std::optional<std::filesystem::path> folder_above_with(std::filesystem::path start,
                                                       const std::filesystem::path& file);

/// Returns the first of `names` that is on the PATH. A name with a slash is taken as a path.
std::optional<std::string> find_program(const std::vector<std::string>& names);
/// Like `find_program`, but if there is none, throws an error that says to install `package`.
std::string require_program(const std::vector<std::string>& names, const std::string& package);

/// What the user types to run friends4, for suggested commands. ./run and friends4 pass it down.
std::string launcher();

/// Returns an environment variable, or `fallback` if it is unset or empty.
std::string variable_or(const char* name, const std::string& fallback);

}  // namespace friends4::support
