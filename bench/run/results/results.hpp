// Reads Google Benchmark's JSON (1.5 on) and that of `friends4 bench --json`.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "bench/report/machine.hpp"
#include "bench/run/names.hpp"
#include "bench/stats/statistics.hpp"

namespace friends4::bench {

/// The results of one benchmark, in nanoseconds per iteration. Several may have one name.
struct Series {
  std::string name;
  std::vector<double> times = {};          ///< One for each repetition. Positive and finite.
  std::optional<Summary> aggregates = {};  ///< A file may have these and no repetitions.
  double iterations = 1;  ///< The last repetition's, or 1 if only aggregates are known.
  std::optional<std::string> failure = {};
  bool skipped = false;  ///< The failure is that it chose not to run, or gave no time.
  /// `times` are wall times, since the benchmark asks for them or has no valid CPU time.
  bool by_wall_clock = false;
  std::vector<double> wall_times = {};
  std::map<std::string, std::vector<double>> counters = {};  ///< For each repetition; may be NaN.

  [[nodiscard]] bool has_times() const { return !times.empty() || aggregates; }
  /// Returns the typical time. The series must have times.
  [[nodiscard]] double time() const { return times.empty() ? aggregates->mean : median(times); }
};

struct Results {
  Context context;
  std::vector<Series> series;  ///< Each has times, aggregates or a failure.

  /// Finds a benchmark by the first line of its name, and by its `occurrence`.
  [[nodiscard]] std::optional<Series> find(const Listed& wanted) const;
};

class BadResults : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

Results parse_results(std::string_view bytes);  ///< Throws BadResults.

}  // namespace friends4::bench
