#include "machine.hpp"

#include <fstream>

namespace friends4::bench {

Context describe_machine() {
  Context cpuinfo{{"model name", "unnamed CPU"}};
  std::ifstream file("/proc/cpuinfo");
  // A blank line ends the fields of the first core.
  for (std::string line; std::getline(file, line) && !line.empty();) {
    const std::size_t colon = line.find(": ");
    if (colon != std::string::npos)
      cpuinfo[line.substr(0, line.find_first_of("\t:"))] = line.substr(colon + 2);
  }
  const std::string flags = " " + cpuinfo["flags"] + cpuinfo["Features"] + " ";  // x86 or Arm.
  std::string features;
  for (const std::string feature : {"sse4_2", "avx2", "bmi2", "avx512bw", "asimd", "sve"}) {
    if (flags.find(" " + feature + " ") != std::string::npos)
      features += (features.empty() ? "" : " ") + feature;
  }
  return {{"cpu", cpuinfo["model name"]}, {"cpu_features", features}};
}

}  // namespace friends4::bench
