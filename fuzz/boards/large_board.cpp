#include "large_board.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <sstream>

#include "board_bytes.hpp"

namespace friends4::fuzz {

Board LargeBoard::board() const {
  const Board whole = Workload(workload).board(size, seed);
  std::vector<Cell> cells(whole.cells().begin(), whole.cells().end());
  if (flaw == "stray") cells.back() = colour_count - 1;
  for (long column = 0; flaw == "ragged" && column < size.columns; ++column) {
    const auto top = cells.begin() + (column + 1) * size.rows;
    std::fill(top - (7 * column) % size.rows, top, empty_cell);
  }
  return Board::from_cells(size, cells);
}

std::string LargeBoard::line() const {
  return workload + ' ' + to_text(size) + ' ' + std::to_string(seed) + ' ' + flaw + ' ' +
         std::to_string(solver) + '\n';
}

std::optional<LargeBoard> read_large_board(std::string_view line) try {
  LargeBoard large;
  std::string size;
  std::istringstream words{std::string(line)};
  if (!(words >> large.workload >> size >> large.seed >> large.flaw >> large.solver))
    return std::nullopt;
  large.workload = Workload(large.workload).name();
  large.size = parse_size(size);
  return large;
} catch (const std::invalid_argument&) {
  return std::nullopt;
}

LargeBoard random_large_board(unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const auto random_side = [&] {  // Half of the sides are within 1 of a power of two.
    const int power = 2 << below(12);
    return std::min(power + (below(2) == 0 ? below(3) - 1 : below(power)), max_side);
  };
  const auto accepts = [&](Size size) {  // The larger the board, the smaller its chance.
    const auto area = static_cast<double>(size.area());
    return area > most_cells && below(1000) <= 1000 * std::pow(most_cells / area, 0.8);
  };
  LargeBoard large;
  large.seed = below(1000);
  do large.size = {random_side(), random_side()};
  while (!accepts(large.size));
  constexpr const char* workloads[]{"random-1",  "random-2", "random-3",    "random-4",
                                    "random-RM", "random-8", "random-RMAF", "random-RMAFNTJC",
                                    "random-26", "deep"};
  constexpr const char* flaws[]{"whole", "whole", "whole", "whole", "stray", "ragged"};
  large.workload = workloads[random() % std::size(workloads)];
  large.flaw = flaws[random() % std::size(flaws)];
  large.solver = below(256);
  return large;
}

}  // namespace friends4::fuzz
