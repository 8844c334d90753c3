// Reads friends4.json. docs/regressions.md lists its keys.
#pragma once

#include <string_view>

#include "project.hpp"

namespace friends4::bench {

/// Throws std::invalid_argument, with `name`, the place and the cause.
Project parse_project_file(std::string_view bytes, const std::string& name);

}  // namespace friends4::bench
