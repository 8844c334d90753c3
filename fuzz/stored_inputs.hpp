// Finds the inputs in a folder, be it ours, ClusterFuzzLite's or AFL++'s.
#pragma once

#include "fuzzer.hpp"

namespace friends4::fuzz {

/// For each fuzzer in turn: the files that name it, or lie in a folder that does, and those that
/// name none. `path` may also be one file.
std::vector<std::vector<std::filesystem::path>> sort_stored_inputs(
    const std::filesystem::path& path, std::span<const Fuzzer> fuzzers);

}  // namespace friends4::fuzz
