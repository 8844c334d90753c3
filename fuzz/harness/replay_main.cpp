// Runs a target on each file of a folder, with any compiler and without libFuzzer.
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "target.hpp"

int main(int argc, char** argv) {
  int files = 0;
  for (int index = 1; index < argc; ++index) {
    for (const auto& entry : std::filesystem::directory_iterator(argv[index])) {
      std::cerr << entry.path().string() << '\n';
      std::ostringstream bytes;
      bytes << std::ifstream(entry.path(), std::ios::binary).rdbuf();
      friends4::fuzz::check_input(bytes.str());
      ++files;
    }
  }
  return files > 0 ? 0 : 1;
}
