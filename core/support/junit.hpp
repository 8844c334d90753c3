// The XML in which CI services take test results.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace friends4::support {

struct TestCase {
  std::string name;
  std::string failure = {};  ///< Empty if it passed. Its first line is the short form.
};

/// Does nothing for an empty path.
void write_junit(const std::filesystem::path& path, std::string_view suite,
                 const std::vector<TestCase>& cases);

}  // namespace friends4::support
