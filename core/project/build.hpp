// Builds a checkout from nothing, by CMake or by the project's own command.
#pragma once

#include "checkout.hpp"
#include "compiler_wrapper.hpp"
#include "core/support/process/process.hpp"

namespace friends4 {

/// The revision's own fault. A full disk or a compiler that is killed is a plain runtime_error.
class BuildFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Built {
  std::vector<std::filesystem::path> programs = {};
  std::vector<std::string> warnings = {};
};

/// Throws BuildFailed.
Built build(const Recipe& recipe, const Checkout& checkout, const Environment& environment = {});

/// From its first error on, and what to do if that names a submodule that is not checked out.
std::string describe_failed_build(const support::Exit& exit,
                                  const std::vector<std::string>& missing_submodules);

}  // namespace friends4
