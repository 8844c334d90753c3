// One row of a comparison, and the gate from all rows to an exit status.
#pragma once

#include "bench/stats/case.hpp"

namespace friends4::bench {

/// Why a benchmark lacks what a verdict needs.
enum class Obstacle {
  none,
  out_of_time,
  fails_in_old,   ///< It runs only in NEW, which may have mended it.
  fails_in_both,  ///< It fails or skips on both sides.
  does_not_build,
};

/// One row of a comparison: how one metric of one benchmark changed from OLD to NEW.
struct Change {
  std::string name;
  Verdict verdict = Verdict::unsure;
  std::optional<Estimate> estimate = {};  ///< 0.03 is 3% slower. It is nullopt if not measured.
  double old_cost = NAN;  ///< Nanoseconds, or the metric's cost. NAN if not measured.
  double new_cost = NAN;
  Metric metric = {};
  Rules rules = {};
  Obstacle obstacle = Obstacle::none;
  std::string remark = {};  ///< Why it failed, or what keeps it from a verdict.
  Throughput throughput = {};

  // How it was measured.
  Difference difference = {};
  bool by_wall_clock = false;
  std::vector<double> invocations = {};  ///< The log ratio, NEW over OLD, of each invocation.
  std::vector<double> full_runs = {};    ///< The log ratio of each pair of full runs.
  double seconds_for_invocation = 0;
  double seconds = 0;
  double counted_iterations = 0;

  [[nodiscard]] bool was_measured() const { return estimate.has_value(); }
  /// Whether the row is unsure and may hide a slowdown past the ceiling, so that the gate cannot
  /// pass. A benchmark that fails in OLD never blocks it, so that the fix can pass.
  [[nodiscard]] bool blocks_gate() const;
  [[nodiscard]] bool is_unsure_but_passes() const {
    return verdict == Verdict::unsure && was_measured() && !blocks_gate();
  }
};

/// Makes the row for a measured case, from the difference and each side's unpaired cost.
Change measured_row(const Case& task, const Difference& difference, double old_cost,
                    double new_cost);

/// Makes the row for a case of OLD and NEW, or returns nullopt if neither has the benchmark.
/// If NEW gave no result, the benchmark has `failed` if `new_lists_it`, and is otherwise `removed`.
std::optional<Change> change_of_case(const Case& task, bool new_lists_it);

/// Returns the geometric mean of the changes in time, or nullopt if there are none.
std::optional<double> overall_change(const std::vector<Change>& changes);

inline constexpr std::string_view no_shared_benchmark =
    "the sides share no benchmark, so there is nothing to compare; --benchmarks-from builds one "
    "revision's benchmarks on both";

struct Gate {
  bool is_strict = false;  ///< Whether `unsure` fails it.
  bool is_shard = false;   ///< A shard may have nothing to compare, and still pass.

  /// Returns 1 for a regression and 0 for a pass. Throws if too little was measured to pass.
  [[nodiscard]] int exit_status(std::span<const Change> changes) const;
};

}  // namespace friends4::bench
