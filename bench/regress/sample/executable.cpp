#include "side.hpp"

#include <fmt/core.h>

#include <sstream>

#include "core/support/process/cores.hpp"

namespace friends4::bench {
namespace {

constexpr support::Seconds listing_timeout(60);

std::string last_line(std::string text) {
  text.erase(text.find_last_not_of('\n') + 1);
  return text.substr(text.rfind('\n') + 1, 200);
}

support::Exit run_listing(const Side& side, const std::string& extra_argument) {
  return support::run(
      {{side.file, "--benchmark_list_tests=true", extra_argument}, side.environment},
      listing_timeout);
}

}  // namespace

std::vector<std::string> list_benchmarks(const Side& side) {
  const support::Exit exit = run_listing(side, "--benchmark_filter=.");
  std::vector<std::string> names;
  std::map<std::string, std::size_t> counts;
  std::istringstream lines(exit.out);
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty()) names.push_back(numbered(line, ++counts[line]));
  }
  if (!exit.succeeded() || names.empty()) {
    throw std::runtime_error(
        fmt::format("{} lists no benchmarks for --benchmark_list_tests (it {}). Is it a Google "
                    "Benchmark executable? {}",
                    side.label, exit.describe(), last_line(exit.err)));
  }
  return names;
}

std::string literal_pattern(std::string_view text) {
  std::string pattern;
  for (const char c : text) {
    const bool special = std::string_view(".[{}()*+?$|").find(c) != std::string_view::npos;
    pattern += c == '^' || c == '\\' ? fmt::format("\\{}", c)
               : special             ? fmt::format("[{}]", c)
                                     : std::string(1, c);
  }
  return pattern;
}

bool uses_threads(const std::string& name) {
  const auto has = [&](const char* part) { return (name + "/").find(part) != std::string::npos; };
  return (has("/threads:") || has("/real_time") || has("/process_time")) && !has("/threads:1/");
}

support::Command Executable::command(const Side& side, std::size_t layout) {
  return {{side.layouts.empty() ? side.file : side.layouts[layout % side.layouts.size()]},
          side.environment};
}

Executable::Executable(const Side& side, support::Seconds timeout)
    : side_(side), timeout_(timeout) {
  // Version 1.7 rejects the unit that later ones ask for, though not every `main` then fails.
  const support::Exit probe = run_listing(side, "--benchmark_min_time=1s");
  if (probe.succeeded() && (probe.out + probe.err).find("min_time") == std::string::npos)
    time_unit_ = "s";
}

std::vector<std::string> Executable::arguments(const std::string& pattern, std::string_view seconds,
                                               const std::string& file) const {
  return {"--benchmark_filter=^" + pattern + "$",
          fmt::format("--benchmark_min_time={}{}", seconds, time_unit_),
          "--benchmark_repetitions=1", "--benchmark_out_format=json", "--benchmark_out=" + file};
}

std::optional<Series> Executable::sample(const std::string& name, std::size_t layout) {
  // A file, since the program may print what it likes.
  const std::filesystem::path file = scratch_ / "result.json";
  support::write_file(file, "");
  support::Command one_run = command(side_, layout);
  if (!uses_threads(name)) one_run.core = support::usable_cores().back();
  const std::string pattern =
      fmt::format("({}|{})", literal_pattern(name), literal_pattern(unnumbered(name)));
  for (const std::string& argument : arguments(pattern, "0.004", file))
    one_run.arguments.push_back(argument);
  const support::Exit exit = support::run(one_run, timeout_);
  const std::string text = support::read_file(file);
  if (text.empty() && exit.succeeded()) return std::nullopt;

  Series crash{.name = name, .failure = fmt::format("the program {}", exit.describe())};
  if (exit.cause == support::Exit::Cause::timed_out)
    *crash.failure += fmt::format(" (--timeout {})", timeout_.count());
  try {
    const Results results = parse_results(text);
    context_ = results.context;
    const Series* const series = results.find(name);
    if (series != nullptr && (exit.succeeded() || series->failure)) return *series;
    if (exit.succeeded()) return std::nullopt;
  } catch (const BadResults& error) {
    if (exit.succeeded()) crash.failure = error.what();
  }
  return crash;
}

}  // namespace friends4::bench
