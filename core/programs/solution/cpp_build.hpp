// Compiles a user's C++ solution, unchanged.
#pragma once

#include <filesystem>
#include <vector>

#include "programs/solution/source_file.hpp"

namespace friends4::programs {

/// What the result exports, with C linkage. It may empty `rows`.
using SolutionEntry = long (*)(std::vector<std::string>& rows);
inline constexpr const char* solution_entry_name = "friends4_solution";

/// ASan, fatal UBSan and library assertions, with line numbers.
std::vector<std::string> checking_flags();

/// $CXX, or the system's. Throws if there is none.
std::string cpp_compiler();

/// Runs `compiler_and_flags` on the solution, and then on `more_inputs`. Throws with the compiler's
/// message, or if the file is in another language or has no `solution`.
void build_cpp(const SourceFile& source, const std::vector<std::string>& compiler_and_flags,
               const std::filesystem::path& output,
               const std::vector<std::string>& more_inputs = {});

}  // namespace friends4::programs
