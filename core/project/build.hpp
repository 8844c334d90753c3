// Builds a checkout from nothing, by CMake or by the project's own command.
#pragma once

#include "checkout.hpp"
#include "core/support/process/process.hpp"

namespace friends4 {

/// The compiler sees every checkout's folder under this one path, so that they share ccache hits.
/// A child process that is started with `Command::open_folder` has that folder as descriptor 100.
inline const fs::path common_folder_name = "/proc/self/fd/100";

/// Means that the revision is at fault. A full disk or a killed compiler throws a runtime_error.
class BuildFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Built {
  std::vector<fs::path> programs = {};
  std::vector<std::string> warnings = {};
};

/// Builds the recipe's programs in the checkout's folder, or throws BuildFailed.
Built build(const Recipe& recipe, const Checkout& checkout, Environment environment = {});

/// Returns the log from its first error on, with a hint if a missing submodule may be the cause.
std::string describe_failed_build(const support::Exit& exit,
                                  const std::vector<std::string>& missing_submodules);

}  // namespace friends4
