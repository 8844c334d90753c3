// Where this program stands.
#pragma once

#include <filesystem>
#include <string>

namespace friends4::programs {

/// The folder of the running program and of the other friends4 programs.
std::filesystem::path program_folder();

/// A file that is installed with the programs, such as a language's adapter.
std::filesystem::path data_file(std::string_view name);

/// The checkout that holds the current folder, or else the one that this program was built in.
/// Throws, naming `purpose`, if there is neither.
std::filesystem::path checkout(const std::string& purpose);

/// What the user types to run friends4, for commands that are shown.
std::string launcher();

}  // namespace friends4::programs
