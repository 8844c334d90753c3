// Checks marking: each build plays one round on boards tiled with every 2x2 window of letters.
#include <fmt/format.h>

#include "core/support/mapped.hpp"
#include "exhaustive.hpp"
#include "props/enumeration.hpp"
#include "props/library_check.hpp"

namespace friends4::props {
namespace {

/// These make the kernels use one to five bit planes, from the letters' low bits or from a palette.
constexpr std::string_view alphabets[]{
    "AB", "RM", "ABCD", "RMAF", "ABCDEFGH", "RMAFNTJC", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"};

struct Frame {  // The shape of a board to tile.
  Size size;
  /// If set, this row and the next are all one letter, whose squares make `simd` use bit planes.
  std::optional<int> stripe = {};
};

// Some frames are eight columns wide, since `simd` has separate code for up to eight.
constexpr Frame frames[]{{{32, 32}},   {{32, 32}, 0}, {{32, 32}, 30}, {{32, 8}},
                         {{32, 8}, 0}, {{32, 8}, 30}, {{64, 64}}};

unsigned window_count(std::string_view letters) {
  return static_cast<unsigned>(letters.size() * letters.size() * letters.size() * letters.size());
}

/// Returns the tiled board with this number. A window is a 4-digit number, with a letter for each
/// digit. `number / 4` is the first window, and bits 0 and 1 shift the tiles by a row and a column.
Board tiled_board(std::string_view letters, const Frame& frame, std::size_t number) {
  constexpr unsigned window_step = 100'003;  // Large, so that neighbours have little in common.
  const auto base = static_cast<unsigned>(letters.size());
  std::vector<std::string> canvas(frame.size.rows + 2, std::string(frame.size.columns + 2, ' '));
  auto window = static_cast<unsigned>(number / 4);
  for (std::size_t row = 0; row < canvas.size(); row += 2) {
    for (std::size_t column = 0; column < canvas[row].size(); column += 2) {
      for (unsigned cell = 0, digits = window; cell < 4; ++cell, digits /= base)
        canvas[row + cell / 2][column + cell % 2] = letters[digits % base];
      window = (window + window_step) % window_count(letters);
    }
  }
  if (number % 2 != 0) canvas.erase(canvas.begin());
  canvas.resize(frame.size.rows);
  for (std::string& row : canvas) row.erase(0, number / 2 % 2).resize(frame.size.columns);
  if (frame.stripe)
    std::fill_n(&canvas[*frame.stripe], 2, std::string(frame.size.columns, letters[0]));
  return Board::from_rows(canvas);
}

// A vector build is checked on frames of 32 rows if that is its limit, and otherwise of 64 rows.
bool is_checked_on(const Frame& frame, const Representation& build) {
  const bool is_vector_build = build.name.find('@') != std::string::npos;
  return is_vector_build && std::min(build.max_size.rows, 64) == frame.size.rows;
}

}  // namespace

Report check_every_window(const std::vector<Representation>& builds, support::Shard shard) {
  std::size_t boards = 0;
  for (const std::string_view letters : alphabets) {
    const std::size_t count = std::size_t{4} * window_count(letters);
    for (const Frame& frame : frames) {
      const auto chosen = filtered(builds, std::bind_front(is_checked_on, frame));
      if (chosen.empty()) continue;
      const auto passes = [&](std::size_t number) {
        return !check_answers(chosen, tiled_board(letters, frame, number), /*max_rounds=*/1);
      };
      const std::string label = fmt::format("marking {} on {}", letters, to_text(frame.size));
      if (const auto failing = find_failing_number(label, count, passes, shard))
        return shrink_and_report(chosen, tiled_board(letters, frame, *failing));
      boards += shard.share_of(count);
    }
  }
  Report report;
  report.document.say(fmt::format("Passed: marking, on {} boards tiled with 2x2 windows.", boards));
  return report;
}

}  // namespace friends4::props
