#pragma once

#include "process.hpp"

namespace friends4::support {

/// Runs a command that runs Ninja, and shows how far that has come, under `label`.
Exit run_build(Command command, const std::string& label);

}  // namespace friends4::support
