// Checks a board in a child process, so that a crash or a hang is a failure like any other.
#pragma once

#include "laws.hpp"

namespace friends4::props {

/// Every law, for every solver. `cases` is as for `check_laws`, in memory that children share.
std::optional<Violation> check_in_isolation(std::span<const Representation> solvers,
                                            std::span<long> cases, const Board& board);

}  // namespace friends4::props
