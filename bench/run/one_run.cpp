#include "one_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/project/pattern.hpp"

namespace friends4::bench {

std::optional<Series> Sample::with_helpers() const {
  if (!ran() || series->by_wall_clock || uses_threads(series->name) || loop.iterations <= 0)
    return series;
  Series all = *series;
  const double for_each_iteration = std::max(loop.helper_nanoseconds, 0.0) / loop.iterations;
  for (double& time : all.times) time += for_each_iteration;
  if (all.aggregates) all.aggregates->mean += for_each_iteration;
  return all;
}

bool all_ran(const Samples& samples) { return std::ranges::all_of(samples, &Sample::ran); }

std::int64_t iterations_on_each_thread(const Sample& sample) {
  return std::llround(sample.series->iterations / threads_of(sample.series->name));
}

std::vector<std::string> flags_for(const Listed& benchmark, const std::string& min_time) {
  // The name may be only the first line of a longer one.
  std::vector<std::string> flags{
      fmt::format("--benchmark_filter=^[[:cntrl:]]*{}([[:cntrl:]]|$)",
                  literal_pattern(benchmark.name)),
      "--benchmark_list_tests=false",
      "--benchmark_repetitions=1",
      "--benchmark_format=json",
      "--benchmark_out_format=json",
      fmt::format("--benchmark_out=/dev/fd/{}", support::Process::answer_fd)};
  if (!min_time.empty()) flags.insert(flags.begin(), "--benchmark_min_time=" + min_time);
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

Sample sample_from_failure(const std::string& name, const support::Exit& exit) {
  const bool timed_out = exit.cause == support::Exit::Cause::timed_out;
  const std::string cause =
      timed_out ? exit.describe() + " (see --timeout)" : describe_with_message(exit);
  return {.series = Series{.name = name, .failure = "the program " + cause},
          .log = exit.err,
          .timed_out = timed_out,
          .crashed = !timed_out};
}

Sample run_in_new_process(support::Command start, const Listed& benchmark,
                          const std::vector<std::string>& flags, support::Seconds timeout) {
  start.arguments.insert(start.arguments.end(), flags.begin(), flags.end());
  const auto began = support::Clock::now();
  const support::Exit exit = support::run(start, timeout);
  // A `main` that names its own --benchmark_out still prints the JSON.
  Sample sample = sample_from_json(benchmark, exit.answers.empty() ? exit.out : exit.answers);
  // One that has reported an error may well exit with 1.
  const bool has_own_message = sample.series && sample.series->failure && !sample.unreadable;
  if (!exit.succeeded() && !has_own_message) sample = sample_from_failure(benchmark.name, exit);
  sample.usage = exit.usage;
  sample.seconds = support::Seconds(support::Clock::now() - began).count();
  return sample;
}

Samples in_turn(const Sides& sides, std::size_t first, const SampleLimits& limits,
                const std::function<Sample(const Side&)>& run) {
  Samples samples(sides.size());
  double longest_so_far = 0;
  for (std::size_t turn = 0; turn < sides.size(); ++turn) {
    limits.throw_if_out_of_time();
    const std::size_t side = (first + turn) % sides.size();
    const Sample& sample = samples[side] = run(*sides[side]);
    // The deadline must not hide a hang, where another side has shown how long the work takes.
    const bool surely_hung = turn > 0 && sample.seconds > std::max(1.0, 100 * longest_so_far);
    if (sample.timed_out && !surely_hung) limits.throw_if_out_of_time();
    longest_so_far = std::max(longest_so_far, sample.seconds);
  }
  return samples;
}

bool takes_iteration_counts(const Program& program) {
  for (std::size_t file = 0; file < program.files.size(); ++file) {
    support::Command probe = program.command(file);
    probe.arguments.insert(probe.arguments.end(),
                           {"--benchmark_list_tests=true", "--benchmark_min_time=1x"});
    // Earlier versions complain, though not every `main` then fails.
    const support::Exit exit = support::run(probe);
    if (!exit.succeeded() || (exit.out + exit.err).find("benchmark_min_time") != std::string::npos)
      return false;
  }
  return true;
}

}  // namespace friends4::bench
