// One row of a comparison, and the gate from all rows to an exit status.
#pragma once

#include "bench/stats/case.hpp"

namespace friends4::bench {

/// Why a benchmark lacks what a verdict needs.
enum class Obstacle {
  none,
  out_of_time,
  fails_in_old,   ///< It runs in NEW, which may have mended it.
  fails_in_both,  ///< Or skips.
  does_not_build,
};

struct Change {
  std::string name;
  Verdict verdict = Verdict::unsure;
  std::optional<Estimate> change = {};  ///< 0.03 is 3% slower.
  double old_cost = NAN;                ///< Nanoseconds, or the metric's cost. NAN if not measured.
  double new_cost = NAN;
  Metric metric = {};
  Rules rules = {};
  Obstacle obstacle = Obstacle::none;
  std::string remark = {};  ///< Why it failed, or what keeps it from a verdict.
  Throughput throughput = {};

  // How it was measured.
  Difference difference = {};
  bool by_wall_clock = false;
  std::vector<double> invocations = {};  ///< The logarithm of each one's ratio.
  std::vector<double> full_runs = {};    ///< Likewise.
  double seconds_for_invocation = 0;
  double seconds = 0;  ///< In all.
  double counted_iterations = 0;

  /// True if it is unsure, and a slowdown past the ceiling is not ruled out. False for a benchmark
  /// that fails in OLD, so that a commit that mends it can pass.
  [[nodiscard]] bool is_open() const;
  /// How many times as much measuring should bring its upper bound down to `target`, or show that
  /// it is slower. Not finite where it has no bound yet.
  [[nodiscard]] double shortfall(double target) const;
};

/// For a case of OLD and NEW in which one does not run. Nothing if neither has the benchmark.
/// `new_lists_it` tells one that is removed from one that only fails to give a result.
std::optional<Change> change_without_result(const Case& of, bool new_lists_it);

/// With the verdict and the change that the difference gives.
Change change_from(const Case& of, const Difference& difference, double old_cost);

/// For a case of OLD and NEW that the engine has measured. Nothing if neither has the benchmark.
std::optional<Change> conclude(const Case& of, bool new_lists_it);

/// The geometric mean of the changes, of those benchmarks that have one.
std::optional<double> overall_change(const std::vector<Change>& changes);

inline constexpr std::string_view no_shared_benchmark =
    "the sides share no benchmark, so there is nothing to compare; --benchmarks-from builds one "
    "revision's benchmarks on both";

struct Gate {
  bool is_strict = false;  ///< Whether `unsure` fails it.
  bool is_shard = false;   ///< Then it may well have nothing to compare.

  /// For compare, bisect and history alike. It fails closed: where it could not look, it throws.
  [[nodiscard]] int exit_status(std::span<const Change> changes) const;
};

}  // namespace friends4::bench
