// Turns runs into observations. It chooses the length and order of samples, and checks the results.
#pragma once

#include <random>

#include "bench/run/runner.hpp"
#include "settings.hpp"

namespace friends4::bench {

/// How long samples are. With many short repetitions, the quickest is likely to meet no noise.
struct SamplePlan {
  double loop_seconds = 0.000125;
  int most_repetitions = 16;
};

/// Any function that runs something may drop contenders, and throws OutOfTime at the deadline.
class Sampler {
 public:
  Sampler(Runner& runner, const Settings& settings, SamplePlan plan = {})
      : runner_(runner), settings_(settings), plan_(plan) {}

  /// Sets the runner's deadline, and runs each contender once, alone. Drops any that fails or takes
  /// over half of the time left.
  void make_first_runs(const std::vector<Case*>& cases, double deadline);
  /// After the first runs, finds out what kind a counter is, and compares a ranking's checksums.
  void prepare(Case& task);

  /// Takes a sample of each contender in the current invocation. Returns none if one was dropped.
  Samples sample(Case& task, const Contenders& group);
  /// Works as `sample` does, but with one repetition of exactly these iterations.
  Samples sample_exactly(Case& task, const Contenders& group, std::int64_t iterations);
  /// Calls `sample`, and records the result as an observation of each contender.
  Samples observe(Case& task, const Contenders& group);
  /// Records a full run of each contender in each case's group. Returns the fewest iterations run.
  std::int64_t observe_full_runs(const std::vector<Case*>& cases, std::vector<Contenders> groups);
  /// Gives a benchmark's later samples at least this many iterations.
  void lengthen(const std::string& benchmark, std::int64_t iterations);

  std::mt19937& random() { return random_; }

 private:
  /// What is known of a benchmark's samples. The times are the least seen, as noise only adds time.
  struct Pace {
    std::int64_t iterations = 1;
    double loop_seconds = INFINITY;    ///< What those iterations take on the slowest side.
    double set_up_seconds = INFINITY;  ///< What each repetition spends outside the loop.
    bool starts_cold = true;           ///< Whether the first repetition in a process is slower.
  };

  Requests sample_requests(const Contenders& group);
  Samples run(Case& task, const Contenders& group, const Requests& requests);
  Requests full_run_requests(const Contenders& group);
  bool keep_or_drop_all(Case& task, const Contenders& group, const Samples& samples);
  bool tune_pace(const Contenders& group, const Requests& requests, const Samples& samples);
  bool lengthen_if_too_short(const std::string& benchmark, double seconds, std::int64_t iterations);
  void record(Case& task, const Contenders& group, const Samples& samples,
              std::vector<double> Observations::*list) const;

  Runner& runner_;
  const Settings& settings_;
  SamplePlan plan_;
  std::mt19937 random_{1};  // The orders need only be unrelated to the noise, so any seed will do.
  std::map<std::string, Pace> paces_;  // By benchmark.
};

}  // namespace friends4::bench
