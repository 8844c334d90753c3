// Which target each stored input is for, in our layout, ClusterFuzzLite's or AFL++'s.
#pragma once

#include "fuzz/engine/workspace.hpp"

namespace friends4::fuzz {

using Files = std::vector<std::filesystem::path>;
using FilesByTarget = std::map<std::string, Files>;

/// Adds each file to the target that it names, or that its folder does, and else to all that are
/// available. `path` may also be one file. False if it has none.
bool sort_stored_inputs(const std::filesystem::path& path, const Workspace& workspace,
                        FilesByTarget& inputs);

}  // namespace friends4::fuzz
