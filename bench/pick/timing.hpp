// A race times all contenders on one pool of boards, in two ways:
// - The steady run plays boards back to back, in timed slices of about 2 ms. It goes in laps, and
//   in each lap every contender runs one slice.
// - The stopwatch times single boards, which gives the percentiles.
#pragma once

#include <friends4/board.hpp>

#include <array>
#include <map>

#include "core/support/mapped.hpp"

namespace friends4::bench {

struct Memory {
  double allocations = 0;       ///< For an average board.
  double bytes = 0;             ///< For an average board.
  std::int64_t peak_bytes = 0;  ///< For the board that needs the most.
};

/// The times of single boards, in nanoseconds.
struct SingleBoardTimes {
  std::array<double, 100> percentiles = {};  ///< From the 1st to the 100th.
  double mean = 0;
  std::size_t slowest_board = 0;  ///< An index into the pool.

  [[nodiscard]] double p50() const { return percentiles[49]; }
  [[nodiscard]] double p99() const { return percentiles[98]; }
  [[nodiscard]] double max() const { return percentiles[99]; }
};

struct Timing {
  std::string name;
  /// Each slice's time per board, keyed by its lap. The slices of one lap meet the same noise.
  std::map<std::size_t, double> ns_per_board = {};
  bool by_wall_clock = false;  ///< Set if the contender waits, or works in other threads.
  /// For each CPU event, its count per board in each slice.
  std::map<std::string, std::vector<double>> events = {};
  Memory memory = {};
  SingleBoardTimes single_boards = {};
  std::string why_unranked = {};  ///< Empty if the contender is ranked.

  [[nodiscard]] std::vector<double> slice_times() const {
    return mapped(ns_per_board, [](const auto& slice) { return slice.second; });
  }
};

/// The boards of one race, and after the race its timings.
struct Pool {
  std::string name;  ///< The workload or the file.
  std::string size;  ///< Such as "30x30" or "mixed sizes".
  /// Each board's position in its file or its workload, counted from 1. They are in playing order.
  std::vector<std::size_t> board_numbers = {};
  /// Boards are made only when their race starts, so that one pool at a time is in memory.
  std::function<Board(std::size_t number)> board_by_number = {};
  bool from_file = false;
  bool is_part_of_file = false;  ///< If so, another pool has the whole file.
  std::size_t cells = 0;         ///< Counted only for a file.
  std::vector<Timing> timings = {};
};

}  // namespace friends4::bench
