// Reads Google Benchmark's JSON (1.7 to 1.9) and that of `friends4 bench --json`.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "bench/machine.hpp"

namespace friends4::bench {

/// What is left of the repetitions in a file that has only their aggregates.
struct Aggregates {
  double mean = 0;
  double deviation = 0;
  double repetitions = 1;
};

/// One benchmark. Times are CPU nanoseconds for one iteration, or wall time where it asks for that.
struct Series {
  std::string name;
  std::vector<double> times = {};  ///< Positive and finite.
  std::optional<Aggregates> aggregates = {};
  double iterations = 1;  ///< Of the last repetition.
  std::optional<std::string> failure = {};
  bool skipped = false;  ///< The failure is that it chose not to run.
};

struct Results {
  Context context;
  std::vector<Series> series;  ///< Each has times, aggregates or a failure.

  [[nodiscard]] const Series* find(std::string_view name) const;
};

class BadResults : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws BadResults.
Results parse_results(std::string_view text);

}  // namespace friends4::bench
