// Boards tiled with 2x2 windows, played for one round through each build's own kernel.
#include <fmt/format.h>

#include <algorithm>

#include "exhaustive.hpp"
#include "props/enumeration.hpp"
#include "props/library_check.hpp"
#include "props/model.hpp"

namespace friends4::props {
namespace {

/// The letters of a board decide its coding: one to five planes, by low bits or by a palette.
constexpr std::string_view alphabets[]{
    "AB", "RM", "ABCD", "RMAF", "ABCDEFGH", "RMAFNTJC", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"};

struct Frame {
  Size size;
  /// The first of two rows that are all one letter. So many squares send `simd` from bytes to
  /// planes.
  std::optional<int> band = {};
};

// `simd` has code of its own for up to eight columns.
constexpr Frame frames[]{{{32, 32}},   {{32, 32}, 0}, {{32, 32}, 30}, {{32, 8}},
                         {{32, 8}, 0}, {{32, 8}, 30}, {{64, 64}}};

/// From board to board each tile goes through all windows, and the tiles through their four
/// offsets.
class Tilings {
 public:
  explicit Tilings(std::string_view letters) : band_letter_(letters[0]) {
    const std::size_t base = letters.size();
    windows_.resize(base * base * base * base);
    for (std::size_t number = 0; number < windows_.size(); ++number) {
      for (std::size_t digits = number; char& cell : windows_[number]) {
        cell = letters[digits % base];
        digits /= base;
      }
    }
  }

  [[nodiscard]] std::size_t count() const { return 4 * windows_.size(); }

  [[nodiscard]] model::Rows rows(const Frame& frame, std::size_t number) const {
    constexpr std::size_t next_tile = 100'003;  // So that neighbours have little in common.
    model::Rows canvas(frame.size.rows + 2, std::string(frame.size.columns + 2, ' '));
    std::size_t window = number / 4;
    for (std::size_t row = 0; row < canvas.size(); row += 2) {
      for (std::size_t column = 0; column < canvas[row].size(); column += 2) {
        std::copy_n(&windows_[window][0], 2, &canvas[row][column]);
        std::copy_n(&windows_[window][2], 2, &canvas[row + 1][column]);
        window = (window + next_tile) % windows_.size();
      }
    }
    if (number % 2 != 0) canvas.erase(canvas.begin());
    canvas.resize(frame.size.rows);
    for (std::string& row : canvas) row.erase(0, number / 2 % 2).resize(frame.size.columns);
    if (frame.band)
      std::fill_n(&canvas[*frame.band], 2, std::string(frame.size.columns, band_letter_));
    return canvas;
  }

 private:
  char band_letter_;
  std::vector<std::array<char, 4>> windows_;
};

bool first_round_is_right(std::span<const Representation> builds, model::Rows rows) {
  const Board board = Board::from_rows(rows);
  const int removed = model::play_round(rows);
  std::string left;
  for (const std::string& row : rows) left.append(row) += '\n';
  return std::ranges::all_of(builds, [&](const Representation& build) {
    const Played played = play(board, build, 1);
    return played.outcome.removed == removed && to_text(played.board) == left;
  });
}

// Each vector build meets the frames that are as tall as its lanes or words.
std::vector<Representation> builds_for(const Frame& frame, std::span<const Representation> all) {
  std::vector<Representation> chosen;
  std::ranges::copy_if(all, std::back_inserter(chosen), [&](const Representation& build) {
    return build.name.find('@') != std::string::npos &&
           std::min(build.max_size.rows, 64) == frame.size.rows;
  });
  return chosen;
}

}  // namespace

Report check_every_window(std::span<const Representation> builds, support::Shard shard) {
  std::size_t boards = 0;
  for (const std::string_view letters : alphabets) {
    const Tilings tilings(letters);
    for (const Frame& frame : frames) {
      const std::vector<Representation> chosen = builds_for(frame, builds);
      if (chosen.empty()) continue;
      const auto passes = [&](std::size_t number) {
        return first_round_is_right(chosen, tilings.rows(frame, number));
      };
      const std::string label = fmt::format("marking {} on {}", letters, to_text(frame.size));
      if (const auto failing = find_failing_number(label, tilings.count(), passes, shard))
        return report_on_failing(chosen, Board::from_rows(tilings.rows(frame, *failing)));
      boards += shard.share_of(tilings.count());
    }
  }
  Report report;
  report.document.say(fmt::format("Passed: marking, on {} boards tiled with 2x2 windows.", boards));
  return report;
}

}  // namespace friends4::props
