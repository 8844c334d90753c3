// Checks run in child processes, so that a crash or a hang is a failure like any other, and
// shrinks.
#pragma once

#include "search.hpp"

namespace friends4::props {

/// Every law, for every subject.
Verdict check_in_isolation(const Board& board);

struct Enumeration {
  long boards = 0;
  std::optional<Failure> failure;
};

/// Every subject's answer on every two-colour board of up to `most_cells`, on all cores.
Enumeration check_all_small_boards(int most_cells);

}  // namespace friends4::props
