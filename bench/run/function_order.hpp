// The order of a program's functions in one layout, and where each starts within a cache line.
//
// Both depend only on the function's name and the seed. So a function that two revisions share has
// the same luck in both, which cancels in each pair, while over the seeds it gets every start that
// its own alignment allows. A filler before each function sets that start: a section that is
// aligned to a cache line, and from 0 to 63 bytes long.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace friends4::bench {

class FunctionOrder {
 public:
  explicit FunctionOrder(const std::filesystem::path& program);

  /// For the assembler.
  [[nodiscard]] std::string fillers() const;
  /// For lld's --symbol-ordering-file.
  [[nodiscard]] std::string symbols(std::size_t seed) const;

 private:
  [[nodiscard]] std::size_t fillers_of_each_size() const;

  std::vector<std::string> names_;
};

}  // namespace friends4::bench
