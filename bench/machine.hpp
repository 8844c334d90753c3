#pragma once

#include <map>
#include <string>

namespace friends4::bench {

/// What made a measurement, by name.
using Context = std::map<std::string, std::string>;

/// cpu, cpu_features, instruction_set, compiler and build_type.
Context describe_machine();

}  // namespace friends4::bench
