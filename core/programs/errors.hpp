#pragma once

#include <stdexcept>

namespace friends4::programs {

inline constexpr int exit_ok = 0;
inline constexpr int exit_finding = 1;  ///< A regression, a wrong answer or a crash.
inline constexpr int exit_bad_input = 2;

/// Ends a command with `exit_finding`. Any other exception ends it with `exit_bad_input`.
class Finding : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace friends4::programs
