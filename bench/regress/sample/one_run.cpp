#include "one_run.hpp"

#include <fmt/core.h>

#include "bench/regress/project/pattern.hpp"
#include "core/support/process/cores.hpp"

namespace friends4::bench {

std::vector<std::string> flags_for(const std::string& name, const std::string& min_time) {
  // The library tries the pattern on every name for every sample, so it is kept short.
  std::string names = literal_pattern(name);
  if (unnumbered(name) != name) names += '|' + literal_pattern(unnumbered(name));
  return {fmt::format("--benchmark_filter=^({})$", names),
          "--benchmark_min_time=" + min_time,
          "--benchmark_list_tests=false",
          "--benchmark_repetitions=1",
          "--benchmark_format=json",
          "--benchmark_out_format=json",
          fmt::format("--benchmark_out=/dev/fd/{}", support::Process::answer_fd)};
}

std::optional<int> core_for(const std::string& name) {
  static const int last_core = support::usable_cores().back();
  return uses_threads(name) ? std::nullopt : std::optional(last_core);
}

Sample sample_from_json(const std::string& name, std::string_view json) {
  if (json.find('{') == std::string_view::npos) return {};
  try {
    Results results = parse_results(json);
    const Series* const series = results.find(name);
    return {series != nullptr ? std::optional(*series) : std::nullopt, std::move(results.context)};
  } catch (const BadResults& error) {
    return {.series = Series{.name = name, .failure = error.what()}, .unreadable = true};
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

Sample run_in_new_process(support::Command start, const std::string& name,
                          const std::vector<std::string>& flags, support::Seconds timeout) {
  start.arguments.insert(start.arguments.end(), flags.begin(), flags.end());
  start.core = core_for(name);
  const auto began = support::Clock::now();
  const support::Exit exit = support::run(start, timeout);
  // A `main` that names its own --benchmark_out still prints the JSON.
  Sample sample = sample_from_json(name, exit.answers.empty() ? exit.out : exit.answers);
  // One that has reported an error may well exit with 1.
  const bool has_own_message = sample.series && sample.series->failure && !sample.unreadable;
  if (!exit.succeeded() && !has_own_message) sample = sample_from_failure(name, exit);
  sample.seconds = support::Seconds(support::Clock::now() - began).count();
  return sample;
}

bool takes_iteration_counts(const Program& program) {
  support::Command probe = program.command();
  probe.arguments.insert(probe.arguments.end(),
                         {"--benchmark_list_tests=true", "--benchmark_min_time=1x"});
  // Earlier versions complain, though not every `main` then fails.
  const support::Exit exit = support::run(probe);
  return exit.succeeded() && (exit.out + exit.err).find("benchmark_min_time") == std::string::npos;
}

}  // namespace friends4::bench
