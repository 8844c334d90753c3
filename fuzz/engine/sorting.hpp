// Finds which target each stored input is for, in our layout, ClusterFuzzLite's or AFL++'s.
#pragma once

#include "fuzzer.hpp"

namespace friends4::fuzz {

using FilesByTarget = std::map<std::string, Files>;

/// Adds each file at or under `path` to the target that it or its folder names, and otherwise to
/// all targets. Returns false if there is no input.
bool sort_stored_inputs(const fs::path& path, std::span<const Fuzzer> fuzzers,
                        FilesByTarget& inputs);

}  // namespace friends4::fuzz
