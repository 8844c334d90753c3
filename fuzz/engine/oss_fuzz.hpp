// OSS-Fuzz's contract: the variables that a build gets, and the files that it leaves in $OUT.
#pragma once

#include "workspace.hpp"

namespace friends4::fuzz {

Environment compiler_variables(const Workspace& workspace);

/// Throws BuildFailed, also if the build has left out the instrumentation.
std::vector<Fuzzer> build_fuzzers(const Workspace& workspace, const std::string& revision,
                                  const Strings& wanted);

/// Returns whether the file's bytes contain any of these texts.
bool file_contains(const fs::path& file, const Strings& texts);

}  // namespace friends4::fuzz
