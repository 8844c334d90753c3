// Which target each stored input is for, in our layout, ClusterFuzzLite's or AFL++'s.
#pragma once

#include "fuzzer.hpp"

namespace friends4::fuzz {

using FilesByTarget = std::map<std::string, Files>;

/// Adds each file to the target that it names, or that its folder does, and else to all.
/// `path` may also be one file. False if it has none.
bool sort_stored_inputs(const std::filesystem::path& path, std::span<const Fuzzer> fuzzers,
                        FilesByTarget& inputs);

}  // namespace friends4::fuzz
