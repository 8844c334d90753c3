// What a race measures of each contender on one pool.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/support/mapped.hpp"

namespace friends4::bench {

struct Memory {
  double allocations = 0;       ///< For an average board.
  double bytes = 0;             ///< Likewise.
  std::int64_t peak_bytes = 0;  ///< For the board that needs the most.
};

/// The nanoseconds of single boards.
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
  /// The steady time, by round. The slices of one ran within milliseconds, so they share its noise.
  std::map<std::size_t, double> ns_per_board = {};
  bool by_wall_clock = false;  ///< Since it waits, or works in other threads.
  /// The CPU's events for a board, in each slice.
  std::map<std::string, std::vector<double>> events = {};
  Memory memory = {};
  Tail tail = {};
  std::string why_unranked = {};

  [[nodiscard]] std::vector<double> slices() const {
    return mapped(ns_per_board, [](const auto& slice) { return slice.second; });
  }
};

/// The boards of one race.
struct Group {
  std::string name;
  std::string size;
  bool from_file = false;
  bool part = false;  ///< Of a file that is also timed whole.
  /// Each board's place in its file or its series, from 1, in the order of the pool.
  std::vector<std::size_t> places = {};
  std::size_t cells = 0;  ///< Of a group from a file.
};

struct GroupTimings {
  Group group;
  std::vector<Timing> timings = {};
};

}  // namespace friends4::bench
