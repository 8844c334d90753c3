// What a race measures of each contender on one pool.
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
struct Tail {
  std::array<double, 100> percentiles = {};  ///< From the 1st to the 100th.
  double mean = 0;
  std::size_t slowest_board = 0;  ///< An index into the pool.

  [[nodiscard]] double p50() const { return percentiles[49]; }
  [[nodiscard]] double p99() const { return percentiles[98]; }
  [[nodiscard]] double max() const { return percentiles[99]; }
};

struct Timing {
  std::string name;
  /// The steady time in each round. The slices of one round run back to back, so they share noise.
  std::map<std::size_t, double> ns_per_board = {};
  bool by_wall_clock = false;  ///< Set if the contender waits, or works in other threads.
  /// For each CPU event, its count per board in each slice.
  std::map<std::string, std::vector<double>> events = {};
  Memory memory = {};
  Tail tail = {};
  std::string why_unranked = {};

  [[nodiscard]] std::vector<double> slices() const {
    return mapped(ns_per_board, [](const auto& slice) { return slice.second; });
  }
};

/// The boards of one race, and after the race its timings.
struct Pool {
  std::string name;  ///< The workload or the file.
  std::string size;
  /// Each board's place in its file or its series, from 1, in the order of play.
  std::vector<std::size_t> places = {};
  /// Boards are made only when their race starts, so that one pool at a time is in memory.
  std::function<Board(std::size_t place)> board_at = {};
  bool from_file = false;
  bool part = false;      ///< Whether it is part of a file that is also timed whole.
  std::size_t cells = 0;  ///< Counted only for a file.
  std::vector<Timing> timings = {};
};

}  // namespace friends4::bench
