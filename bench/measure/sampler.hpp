// Turns runs into observations: how long a sample is, in which order they go, and which one counts.
#pragma once

#include <random>

#include "bench/run/runner.hpp"
#include "settings.hpp"

namespace friends4::bench {

/// How long samples are.
struct SamplePlan {
  /// Noise only adds time, so the quickest repetition counts. Of many short ones, some meet none.
  double loop_seconds = 0.000125;
  int most_repetitions = 16;
};

/// Any function that runs something may drop contenders, and throws OutOfTime at the deadline.
class Sampler {
 public:
  /// The orders that it draws need only be unrelated to the noise, so any seed will do.
  Sampler(Runner& runner, const Settings& settings, SamplePlan plan = {}, unsigned seed = 1)
      : runner_(runner), settings_(settings), plan_(plan), random_(seed) {}

  /// Runs each contender once, alone. Drops any that fails or takes over half of the time left.
  void make_first_runs(const std::vector<Case*>& cases, double deadline);
  /// After those: finds out what kind a counter is, and compares the answers of all contenders.
  void prepare(Case& of);

  /// One of each contender, in the current invocation. Empty if a contender was dropped.
  Samples sample(Case& of, const Contenders& group);
  /// Also adds an observation to each of the group.
  Samples observe(Case& of, const Contenders& group);
  /// Adds one of a full run to each of each group. Returns the fewest iterations that one had.
  std::int64_t observe_full_runs(const std::vector<Case*>& cases, std::vector<Contenders> groups);

  /// Likewise, with one repetition of these iterations.
  Samples sample_exactly(Case& of, const Contenders& group, std::int64_t iterations);
  /// From now on a benchmark's samples have at least so many.
  void lengthen(const std::string& benchmark, std::int64_t iterations);

  std::mt19937& random() { return random_; }

 private:
  /// What is known of a benchmark's samples. Noise only adds time, so the least counts.
  struct Pace {
    std::int64_t iterations = 1;
    double loop_seconds = INFINITY;    ///< Of the slowest side, with those iterations.
    double set_up_seconds = INFINITY;  ///< What each repetition spends outside the loop.
    bool starts_cold = true;           ///< Whether the first repetition in a process is slower.
  };

  Requests requests_for(const Contenders& group);
  Samples run(Case& of, const Contenders& group, const Requests& requests);
  Length full_length_for(const std::string& benchmark, const Contenders& group);
  bool admit_all(Case& of, const Contenders& group, const Samples& samples);
  bool keep_pace(const Contenders& group, const Requests& requests, const Samples& samples);
  std::int64_t fewest_first_iterations(const Contenders& group);
  void record(Case& of, const Contenders& group, const Samples& samples,
              std::vector<double> Observations::*kind) const;

  Runner& runner_;
  const Settings& settings_;
  SamplePlan plan_;
  std::mt19937 random_;
  std::map<std::string, Pace> paces_;  // By benchmark.
};

}  // namespace friends4::bench
