#pragma once

#include "bench/run/sampler.hpp"
#include "comparison.hpp"
#include "core/support/terminal.hpp"
#include "schedule.hpp"

namespace friends4::bench {

/// The limit in the settings, or else what so many benchmarks usually get.
double seconds_for(const std::vector<std::string>& names, const Settings& settings);

/// With a deadline only if the settings have one.
SampleLimits limits_from_now(const Settings& settings);

/// The time of one comparison, and what the user is told of it.
class Budget {
 public:
  /// Says how long it will take.
  Budget(const std::vector<std::string>& names, const Settings& settings);

  [[nodiscard]] double seconds() const { return seconds_; }

  /// The seconds so far. It also shows them as progress.
  double spent();
  /// For a schedule that spends this budget on the sampler's sides.
  Timetable timetable(Sampler& sampler);

 private:
  void begin_visit(Sampler& sampler, std::size_t layout);
  void extend(double more_seconds);

  const Settings& settings_;
  double seconds_;
  support::Clock::time_point start_ = support::Clock::now();
  support::Progress progress_;
};

}  // namespace friends4::bench
