#include "worker.hpp"

#include <fmt/core.h>

#include <cmath>
#include <sstream>

#include "core/support/process/cores.hpp"

namespace friends4::bench {

bool Worker::start(std::size_t layout) {
  support::Command command = Executable::command(side_, layout);
  command.arguments.emplace_back("--benchmark_list_tests=true");  // So that any other soon ends.
  command.environment["FRIENDS4_WORKER"] = "1";
  layout_ = layout;
  return process_.emplace(command).receive(support::Seconds(60)) == "ready";
}

std::optional<Series> Worker::sample(const std::string& name, std::size_t layout,
                                     std::size_t pair) {
  // Short enough for the two of a pair to meet the same noise.
  constexpr double sample_nanoseconds = 500'000;
  if ((!process_ || layout != layout_) && !start(layout)) return failure(name);
  if (!counts_.contains(name)) {
    std::int64_t count = 1;
    for (int trial = 0; trial < 4; ++trial) {  // The first ones are cold.
      std::optional<Series> seen = ask(name, 0, count);
      if (!seen || seen->failure) return seen;
      count = std::llround(std::ceil(sample_nanoseconds / seen->times[0]));
    }
    counts_[name] = count;
  }
  const std::int64_t count = counts_[name];
  return ask(name, static_cast<std::int64_t>(pair) * count, count);
}

Series Worker::failure(const std::string& name) {
  const support::Exit exit = process_->finish(support::Seconds(0));
  process_.reset();
  return {.name = name, .failure = "the program " + exit.describe()};
}

std::optional<Series> Worker::ask(const std::string& name, std::int64_t first, std::int64_t count) {
  const int core = uses_threads(name) ? -1 : support::usable_cores().back();
  process_->send(fmt::format("{} {} {} {}", name, first, count, core));
  const std::optional<std::string> line = process_->receive(timeout_);
  if (!line) return failure(name);
  if (line == "unknown") return std::nullopt;
  double cpu = 0;
  double wall = 0;
  std::int64_t checksum = 0;
  if (!(std::istringstream(*line) >> cpu >> wall >> checksum))
    return Series{.name = name, .failure = *line};
  const bool by_wall_clock = name.ends_with("/real_time");
  return Series{.name = name,
                .times = {by_wall_clock ? wall : cpu},
                .by_wall_clock = by_wall_clock,
                .wall_times = {wall},
                .checksum = checksum};
}

}  // namespace friends4::bench
