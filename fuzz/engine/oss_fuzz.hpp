// OSS-Fuzz's contract: the variables that a build gets, and the files that it leaves in $OUT.
#pragma once

#include "workspace.hpp"

namespace friends4::fuzz {

Environment compiler_variables(Instrumentation instrumentation);

/// Throws BuildFailed, also if the build has left out the instrumentation.
std::vector<Fuzzer> build_fuzzers(const Workspace& workspace, const std::string& revision,
                                  const std::vector<std::string>& wanted,
                                  Instrumentation instrumentation);

/// Each libFuzzer executable, with the NAME.dict, NAME.options and NAME_seed_corpus.zip beside it.
/// Throws if there is none.
std::vector<Fuzzer> fuzzers_in(const std::filesystem::path& folder);

/// Whether any of these texts is among the file's bytes.
bool has_any(const std::filesystem::path& file, const std::vector<std::string>& texts);

}  // namespace friends4::fuzz
