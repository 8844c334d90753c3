// Counts that do not move with the machine's load: instructions, and the heap's.
#pragma once

#include "bench/stats/metric.hpp"
#include "callgrind.hpp"
#include "sampler.hpp"

namespace friends4::bench {

/// Uses the worker's meter where there is one, and else Callgrind for instructions.
class ExactCounter {
 public:
  ExactCounter(Sides sides, Metric metric, SampleLimits limits);

  /// A sample of each side, at the start of the loop. If all ran, each series has the count as its
  /// one time. Throws CannotCount.
  Samples count(const std::string& name) { return count(name, std::nullopt); }
  /// Likewise, over the iterations that all of these whole runs reached.
  Samples count_as_long_as(const Samples& whole, const std::string& name) {
    return count(name, sampler_.lengthen(name, whole));
  }

  Sampler& sampler() { return sampler_; }

 private:
  Samples count(const std::string& name, std::optional<std::int64_t> whole_iterations);
  Samples least_of_a_few(const std::string& name, Samples samples);
  [[noreturn]] void refuse_heap_metric(const std::string& name);
  [[nodiscard]] std::optional<double> count_in(const Sample& sample) const;

  Metric metric_;
  Sampler sampler_;
  Callgrinds callgrinds_;
};

}  // namespace friends4::bench
