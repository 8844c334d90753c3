#include "machine.hpp"

#include <friends4/representation.hpp>

#include <fstream>

namespace friends4::bench {
namespace {

#ifdef __clang__
constexpr std::string_view compiler = "clang " __clang_version__;
#else
constexpr std::string_view compiler = "g++ " __VERSION__;
#endif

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
          {"cpu_features", features},
          {"instruction_set",
           std::string(find_representation("simd").builds().front().instruction_set)},
          {"compiler", std::string(compiler.substr(0, compiler.find(' ', compiler.find('.'))))},
          {"build_type", FRIENDS4_BUILD_TYPE}};
}

}  // namespace friends4::bench
