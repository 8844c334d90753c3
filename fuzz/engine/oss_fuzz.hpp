// OSS-Fuzz's contract: the variables that a build gets, and the files that it leaves in $OUT.
#pragma once

#include "workspace.hpp"

namespace friends4::fuzz {

Environment compiler_variables(const Workspace& workspace);  ///< CC, CFLAGS and the like.

/// Returns the prebuilt fuzzers, or else builds those of a revision ("." is the working tree).
/// Throws BuildFailed if the build fails, or leaves out the instrumentation.
std::vector<Fuzzer> find_or_build_fuzzers(const Workspace& workspace, const std::string& revision,
                                          const Strings& wanted);

bool file_contains_any(const fs::path& file, const Strings& texts);

}  // namespace friends4::fuzz
