// The rules, written as plainly as possible. This shares no code with the library that it checks.
#pragma once

#include <climits>
#include <string>
#include <vector>

namespace friends4::model {

using Rows = std::vector<std::string>;  ///< Top row first; '.' is empty.

struct Game {
  int removed = 0;
  int rounds = 0;
  Rows rows;

  bool operator==(const Game&) const = default;
};

/// Returns the rows with every square gone, and nothing fallen yet.
Rows without_squares(const Rows& before);

/// Removes the squares and lets the rest fall. Returns how many blocks vanished.
int play_round(Rows& rows);

Game play(Rows rows, int max_rounds = INT_MAX);

}  // namespace friends4::model
