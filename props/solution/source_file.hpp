// A user's solution as it was saved, and how one in C++ is compiled, unchanged.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace friends4::props {

enum class Language { cpp, java, python, javascript };

struct SourceFile {
  std::string name;  ///< As the user typed it.
  Language language = Language::cpp;
  std::string text;                         ///< UTF-8, whatever the file's encoding.
  std::string compiler = {};                ///< For C++. Empty for $CXX, or else the system's.
  std::vector<std::string> arguments = {};  ///< For that compiler: flags and further sources.
};

/// The ending tells the language. Throws if it is none that we know.
SourceFile read_source_file(const std::string& name,
                            const std::vector<std::string>& arguments = {});

/// What a build exports, with C linkage. It may empty `rows`.
using SolutionEntry = long (*)(std::vector<std::string>& rows);
inline constexpr const char* solution_entry_name = "friends4_solution";

/// The path of its C++ compiler. Throws if there is none.
std::string compiler_for(const SourceFile& source);

/// ASan, fatal UBSan and library assertions, with line numbers.
std::vector<std::string> checking_flags();

/// Compiles the solution, and then `more_inputs`. Throws with the compiler's
/// message, or if the file is in another language or has no `solution`.
void build_cpp(const SourceFile& source, const std::vector<std::string>& flags,
               const std::filesystem::path& output,
               const std::vector<std::string>& more_inputs = {});

}  // namespace friends4::props
