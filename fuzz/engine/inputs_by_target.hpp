// Finds which target each stored input is for, in our layout, ClusterFuzzLite's or AFL++'s.
#pragma once

#include "fuzzer.hpp"

namespace friends4::fuzz {

using FilesByTarget = std::map<std::string, Files>;

/// Adds each file at or under `path` to `inputs`: for the target that its name or its folder's name
/// indicates, and otherwise for all targets. Returns false if it finds no input.
bool assign_inputs_to_targets(const fs::path& path, std::span<const Fuzzer> fuzzers,
                              FilesByTarget& inputs);

}  // namespace friends4::fuzz
