// How the large target describes a board of any size in one line, such as
//
//     random-RMAF 513x33 7 ragged 12
//
// That is a workload, a size and a seed, as `friends4 generate` takes them; a flaw; and the number
// of a build. Stored corpora and reproducers are in this format, so a line's meaning never changes.
#pragma once

#include <friends4/workload.hpp>

#include <optional>

namespace friends4::fuzz {

struct LargeBoard {
  std::string workload;
  Size size;
  unsigned seed = 0;
  /// "stray" makes the last cell a Z. "ragged" takes (7 * column) % rows blocks off each column.
  /// Any other word leaves the board whole.
  std::string flaw = "whole";
  unsigned solver = 0;

  [[nodiscard]] Board board() const;
  [[nodiscard]] std::string line() const;
};

std::optional<LargeBoard> read_large_board(std::string_view line);

/// Picks a random board that is too large for the other targets. Larger ones are picked less often,
/// so that each order of magnitude gets a similar share of the time.
LargeBoard random_large_board(unsigned seed);

}  // namespace friends4::fuzz
