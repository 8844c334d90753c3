// How the large target describes a board of any size in one line, such as
//
//     random-RMAF 513x33 7 ragged 12
//
// That is a workload, a size and a seed, as `friends4 generate` takes them; a flaw; and the number
// of a build. Stored corpora and reproducers are in this format, so what a line means never
// changes.
#pragma once

#include <friends4/workload.hpp>

#include <optional>

namespace friends4::fuzz {

struct LargeBoard {
  std::string workload;
  Size size;
  unsigned seed = 0;
  /// "stray" makes the last cell a Z. "ragged" takes 7 times its number of blocks off each column,
  /// modulo the rows. Any other word is none.
  std::string flaw = "whole";
  unsigned solver = 0;

  [[nodiscard]] Board board() const;
  [[nodiscard]] std::string line() const;
};

/// Nothing for any other bytes.
std::optional<LargeBoard> read_large_board(std::string_view line);

/// Larger ones come less often, so that each order of size gets a like share of the time.
LargeBoard draw_large_board(unsigned seed);

/// The boldest first.
std::vector<LargeBoard> simpler_large_boards(const LargeBoard& large);

}  // namespace friends4::fuzz
