// The rules, written as plainly as possible. This shares no code with the library that it checks.
#pragma once

#include <climits>
#include <string>
#include <vector>

namespace friends4::model {

/// Top row first; '.' is empty.
using Rows = std::vector<std::string>;

struct Game {
  int removed = 0;
  int rounds = 0;
  Rows rows;

  bool operator==(const Game&) const = default;
};

/// Returns the rows with every square gone, and nothing fallen yet.
Rows with_holes(const Rows& before);

/// Returns how many blocks vanished.
int play_round(Rows& rows);

Game play(Rows rows, int max_rounds = INT_MAX);

}  // namespace friends4::model
