#include "sample.hpp"

#include <fmt/format.h>

#include "core/project/pattern.hpp"
#include "program.hpp"

namespace friends4::bench {

bool runs_to_completion(const std::function<void()>& work) {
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
  const double quickest = series->times.empty() ? series->time() : std::ranges::min(series->times);
  const bool includes_helpers = series->by_wall_clock || uses_threads(series->name);
  if (includes_helpers || loop.iterations <= 0) return quickest;
  return quickest + std::max(loop.helper_nanoseconds, 0.0) / loop.iterations;
}

std::vector<std::string> flags_to_run(const Listed& benchmark, const Length& length) {
  // The filter accepts line breaks ([[:cntrl:]]), since we know only the first line of a name.
  std::vector<std::string> flags{
      fmt::format("--benchmark_filter=^[[:cntrl:]]*{}([[:cntrl:]]|$)",
                  literal_pattern(benchmark.name)),
      "--benchmark_list_tests=false",
      fmt::format("--benchmark_repetitions={}", length.repetitions),
      "--benchmark_format=json",
      "--benchmark_out_format=json",
      fmt::format("--benchmark_out=/dev/fd/{}", support::Process::answer_fd)};
  if (!length.is_full()) flags.insert(flags.begin(), "--benchmark_min_time=" + length.min_time);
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
      timed_out ? exit.describe() + " (see --timeout)" : describe_exit_and_error(exit);
  return {.series = Series{.name = benchmark.name, .failure = "the program " + cause},
          .log = exit.err,
          .crashed = !timed_out};
}

Sample sample_in_new_process(const support::Command& command, const Listed& benchmark,
                             const Length& length, const TimeLimits& limits) {
  limits.throw_if_out_of_time();
  const auto began = support::Clock::now();
  const support::Exit exit =
      support::run(with_arguments(command, flags_to_run(benchmark, length)), limits.for_next_run());
  // If `main` overrides --benchmark_out, nothing comes on answer_fd, but stdout has the JSON too.
  Sample sample = sample_from_json(benchmark, exit.answers.empty() ? exit.out : exit.answers);
  // An error message in the JSON says more than the exit status that may follow it, so keep it.
  const bool has_json_error = sample.series && sample.series->failure && !sample.unreadable;
  if (!exit.succeeded() && !has_json_error) sample = sample_from_failure(benchmark, exit, limits);
  sample.usage = exit.usage;
  sample.seconds = support::seconds_since(began);
  return sample;
}

}  // namespace friends4::bench
