#pragma once

#include "core/support/files.hpp"
#include "core/support/process/process.hpp"
#include "mutants.hpp"

namespace friends4::props {

struct CheckResult {
  bool compiles = true;
  std::string failed_check = {};  ///< The first, or empty if all pass.
};

/// A copy of the project, in which one mutant at a time is built and checked.
class ProjectCopy {
 public:
  /// Throws unless the checks pass without any mutant.
  explicit ProjectCopy(const std::filesystem::path& root);

  CheckResult check_with(const Mutant& mutant);

 private:
  struct Check {
    std::string name;
    std::string preset;
    std::vector<std::string> command;  // Starts with the name of a CMake target.
    std::optional<support::Seconds> usual_time = {};
  };

  static Check fuzzing(const std::string& target);
  CheckResult run_checks();
  bool passes(Check& check);
  [[nodiscard]] support::Command in_copy(std::vector<std::string> arguments) const;

  support::ScratchFolder copy_;
  // The unit tests come before the fuzzers only because those take long to build.
  std::vector<Check> checks_{
      {"properties", "mutant", {"friends4-props", "--cases", "300", "--small-cells", "8"}},
      {"unit tests", "mutant", {"library-tests", "--gtest_fail_fast"}},
      fuzzing("solve"),
      fuzzing("parse")};
};

}  // namespace friends4::props
