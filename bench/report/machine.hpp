#pragma once

#include <map>
#include <string>

namespace friends4::bench {

/// What made a measurement, by name.
using Context = std::map<std::string, std::string>;

/// Has cpu and cpu_features.
Context describe_machine();

}  // namespace friends4::bench
