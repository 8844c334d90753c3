// From verdicts to the exit status, for compare, bisect and history alike.
#pragma once

#include <span>

#include "verdict.hpp"

namespace friends4::bench {

struct Ruling {
  int status = 0;
  std::string error = {};  ///< Why the gate could not look.
};

/// It fails closed: where it could not look it does not pass, unless the user's own limit on time
/// was the cause.
Ruling rule_on(std::span<const Change> changes, bool strict);

/// The status of `rule_on`, after telling its error.
int exit_status(std::span<const Change> changes, bool strict);

}  // namespace friends4::bench
