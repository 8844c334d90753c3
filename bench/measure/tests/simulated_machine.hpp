// A runner without processes, whose seeded timings have the faults of a shared machine's.
#pragma once

#include <random>

#include "bench/run/runner.hpp"
#include "core/support/mapped.hpp"

namespace friends4::bench {

/// The truth about one benchmark. Changes are NEW's, as fractions.
struct Truth {
  double change = 0;
  double late_change = 0;  ///< On top, in full runs only.
  double iteration_seconds = 1e-6;
  double luck = 0.01;  ///< The deviation from one process to the next. Its tails are heavy.
  double full_run_noise = 0.01;
  double slow_part = 0;  ///< So many of NEW's processes are slower by `slow_factor`.
  double slow_factor = 5;
  bool old_is_slow_too = false;
  double set_up_seconds = 0;  ///< Once in each process, for all benchmarks that have one.
};

/// Benchmarks are called "0", "1" and so on.
class SimulatedMachine final : public Runner {
 public:
  SimulatedMachine(std::vector<Truth> truths, unsigned seed)
      : truths_(std::move(truths)), random_(seed) {}

  [[nodiscard]] double now() const override { return now_; }
  void set_deadline(double time) override { deadline_ = time; }
  const Traits& traits(const Contender& /*contender*/) override { return traits_; }
  [[nodiscard]] std::size_t groups_at_once() const override { return 1; }

  const Sample& first_run(const Contender& contender) override {
    const auto [found, is_new] = first_runs_.try_emplace(&contender);
    if (is_new) found->second = run({&contender, Length::brief()}, 1);
    return found->second;
  }

  void begin_invocation() override {
    has_set_up_ = {};
    spend(0.02);
  }

  Samples sample(const Requests& requests, Scheduling /*scheduling*/) override {
    // The machine's speed drifts by 30%, and whoever runs second gains 1%.
    double speed = 1 + 0.3 * std::sin(now_);
    return mapped(requests, [&](const Request& each) { return run(each, speed *= 0.99); });
  }

  std::vector<Samples> run_in_full(const std::vector<Requests>& groups,
                                   Scheduling /*scheduling*/) override {
    return {mapped(groups.front(), [&](const Request& each) {
      const Truth& truth = truth_of(*each.contender);
      spend(0.5);
      const double late = each.contender->side > 0 ? 1 + truth.late_change : 1;
      return run({each.contender, Length::exactly(1)},
                 late * std::exp(truth.full_run_noise * noise()));
    })};
  }

 private:
  const Truth& truth_of(const Contender& contender) {
    return truths_[std::stoul(contender.benchmark)];
  }

  double uniform() { return (static_cast<double>(random_()) + 0.5) / 0x1p32; }

  // About normal, with a deviation of 1, but ten times that once in twenty.
  double noise() {
    const double normal = 2 * (uniform() + uniform() + uniform() - 1.5);
    return uniform() < 0.05 ? 10 * normal : normal;
  }

  void spend(double seconds) {
    now_ = std::min(now_ + seconds, deadline_);
    if (now_ == deadline_) throw OutOfTime();
  }

  Sample run(const Request& request, double factor) {
    const Truth& truth = truth_of(*request.contender);
    const bool is_new = request.contender->side > 0;
    factor *= std::exp(truth.luck * noise()) * (is_new ? 1 + truth.change : 1);
    if (uniform() < truth.slow_part && (is_new || truth.old_is_slow_too))
      factor *= truth.slow_factor;
    const auto iterations = static_cast<double>(request.length.iterations);
    const double loop_seconds = factor * truth.iteration_seconds * iterations;
    double seconds = loop_seconds * request.length.repetitions + 0.001;
    if (truth.set_up_seconds > 0 && !std::exchange(has_set_up_[is_new ? 1 : 0], true))
      seconds += truth.set_up_seconds;
    spend(seconds);
    return {.series = Series{.name = "",
                             .times = {1e9 * loop_seconds / iterations},
                             .iterations = iterations},
            .seconds = seconds,
            .loop = {.seconds = loop_seconds}};
  }

  std::vector<Truth> truths_;
  std::mt19937 random_;
  double now_ = 0;
  double deadline_ = INFINITY;
  Traits traits_;
  std::map<const Contender*, Sample> first_runs_;
  std::array<bool, 2> has_set_up_{};
};

}  // namespace friends4::bench
