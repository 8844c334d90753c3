// Compiles a solution in C++, unchanged.
#pragma once

#include <filesystem>

#include "source_file.hpp"

namespace friends4::props {

/// The function that a built solution exports, with C linkage. It may empty `rows`.
using SolutionEntry = long (*)(std::vector<std::string>& rows);
inline constexpr const char* solution_entry_name = "friends4_solution";

/// Returns the path of the C++ compiler. Throws if there is none.
std::string compiler_for(const SourceFile& source);

std::vector<std::string> sanitizer_flags();

/// Compiles the solution, and then `more_inputs`. Throws with the compiler's message, or if the
/// file is in another language or has no `solution`.
void build_cpp(const SourceFile& source, const std::vector<std::string>& flags,
               const std::filesystem::path& output,
               const std::vector<std::string>& more_inputs = {});

}  // namespace friends4::props
