#include "machine.hpp"

#include <fstream>

namespace friends4::bench {
namespace {

// Of the first core.
Context read_cpuinfo() {
  Context fields;
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line) && !line.empty();) {
    const std::size_t colon = line.find(": ");
    if (colon != std::string::npos)
      fields[line.substr(0, line.find_first_of("\t:"))] = line.substr(colon + 2);
  }
  return fields;
}

}  // namespace

Context describe_machine() {
  Context cpuinfo = read_cpuinfo();
  const std::string flags = " " + cpuinfo["flags"] + cpuinfo["Features"] + " ";
  std::string features;
  for (const std::string feature : {"sse4_2", "avx2", "bmi2", "avx512bw", "asimd", "sve"}) {
    if (flags.find(" " + feature + " ") != std::string::npos)
      features += (features.empty() ? "" : " ") + feature;
  }
  return {{"cpu", cpuinfo.contains("model name") ? cpuinfo["model name"] : "unnamed CPU"},
          {"cpu_features", features}};
}

}  // namespace friends4::bench
