// Any bytes give results that the statistics can take, or a clean error.
#include <cmath>

#include "bench/run/results/results.hpp"
#include "fuzz/harness/target.hpp"

void friends4::fuzz::check_input(std::string_view bytes) {
  const auto is_time = [](double time) { return std::isfinite(time) && time > 0; };
  try {
    for (const bench::Series& series : bench::parse_results(bytes).series) {
      if (series.times.empty() && !series.aggregates && !series.failure)
        fail("a benchmark has no outcome");
      if (series.aggregates && !is_time(series.aggregates->mean)) fail("a mean is not a time");
      for (const double time : series.times) {
        if (!is_time(time)) fail("a repetition is not a time");
      }
    }
  } catch (const bench::BadResults& error) {
    if (*error.what() == 0) fail("an error has no message");
  }
}
