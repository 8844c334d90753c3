#pragma once

#include <map>
#include <string>

namespace friends4::bench {

/// Named facts about the machine and the build that made a measurement.
using Context = std::map<std::string, std::string>;

/// Returns the facts "cpu" and "cpu_features".
Context describe_machine();

}  // namespace friends4::bench
