#include "sample.hpp"

#include <fmt/format.h>

#include "core/project/pattern.hpp"
#include "program.hpp"

namespace friends4::bench {

bool runs_to_its_end(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const OutOfTime&) {
    return false;
  } catch (const support::Interrupted&) {
    return false;
  }
}

double Sample::time() const {
  const double own = series->times.empty() ? series->time() : std::ranges::min(series->times);
  if (series->by_wall_clock || uses_threads(series->name) || loop.iterations <= 0) return own;
  return own + std::max(loop.helper_nanoseconds, 0.0) / loop.iterations;
}

std::vector<std::string> flags_for(const Listed& benchmark, const Length& length) {
  // The name may be only the first line of a longer one.
  std::vector<std::string> flags{
      fmt::format("--benchmark_filter=^[[:cntrl:]]*{}([[:cntrl:]]|$)",
                  literal_pattern(benchmark.name)),
      "--benchmark_list_tests=false",
      fmt::format("--benchmark_repetitions={}", length.repetitions),
      "--benchmark_format=json",
      "--benchmark_out_format=json",
      fmt::format("--benchmark_out=/dev/fd/{}", support::Process::answer_fd)};
  if (!length.min_time.empty())
    flags.insert(flags.begin(), "--benchmark_min_time=" + length.min_time);
  return flags;
}

Sample sample_from_json(const Listed& benchmark, std::string_view json) {
  if (json.find('{') == std::string_view::npos) return {};
  try {
    Results results = parse_results(json);
    return {results.find(benchmark), std::move(results.context)};
  } catch (const BadResults& error) {
    return {.series = Series{.name = benchmark.name, .failure = error.what()}, .unreadable = true};
  }
}

Sample sample_from_failure(const Listed& benchmark, const support::Exit& exit,
                           const TimeLimits& limits) {
  const bool timed_out = exit.cause == support::Exit::Cause::timed_out;
  if (timed_out) limits.throw_if_out_of_time();
  const std::string cause =
      timed_out ? exit.describe() + " (see --timeout)" : describe_with_message(exit);
  return {.series = Series{.name = benchmark.name, .failure = "the program " + cause},
          .log = exit.err,
          .crashed = !timed_out};
}

Sample sample_in_new_process(const support::Command& start, const Listed& benchmark,
                             const Length& length, const TimeLimits& limits) {
  limits.throw_if_out_of_time();
  const auto began = support::Clock::now();
  const support::Exit exit =
      support::run(with_arguments(start, flags_for(benchmark, length)), limits.for_next_run());
  // A `main` that names its own --benchmark_out still prints the JSON.
  Sample sample = sample_from_json(benchmark, exit.answers.empty() ? exit.out : exit.answers);
  // A program that has reported an error may well exit with 1.
  const bool has_own_message = sample.series && sample.series->failure && !sample.unreadable;
  if (!exit.succeeded() && !has_own_message) sample = sample_from_failure(benchmark, exit, limits);
  sample.usage = exit.usage;
  sample.seconds = support::seconds_since(began);
  return sample;
}

}  // namespace friends4::bench
