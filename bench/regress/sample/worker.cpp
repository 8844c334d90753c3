#include "worker.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "core/support/installation.hpp"

namespace friends4::bench {
namespace {

// The library counts the CPU time of the benchmark's own thread only.
void add_time_of_helper_threads(Series& series, const LoopFigures& loop) {
  const bool counted_already = series.by_wall_clock || uses_threads(series.name);
  if (counted_already || loop.iterations <= 0 || loop.helper_nanoseconds <= 0) return;
  const double for_each_iteration = loop.helper_nanoseconds / loop.iterations;
  for (double& time : series.times) time += for_each_iteration;
  if (series.aggregates) series.aggregates->mean += for_each_iteration;
}

}  // namespace

Worker::Worker(support::Command start, Meter meter) : program_(start.arguments.front()) {
  // By its bare name, since LD_PRELOAD cannot hold a path with a space.
  add_library_folder(start, support::library_file(""));
  start.environment.emplace("LD_PRELOAD", support::variable_or("LD_PRELOAD", ""));
  start.environment["LD_PRELOAD"] =
      (meter == Meter::heap ? "libfriends4-heap.so libfriends4-worker.so "
                            : "libfriends4-worker.so ") +
      start.environment["LD_PRELOAD"];
  start.environment["FRIENDS4_SERVE"] = "1";
  if (meter == Meter::instructions) start.environment["FRIENDS4_INSTRUCTIONS"] = "1";
  if (meter == Meter::stacks) start.environment["FRIENDS4_STACKS"] = "1";
  start.arguments.emplace_back("--benchmark_list_tests=true");  // So that any other soon ends.
  process_.emplace(start);
}

bool Worker::wait_until_ready(support::Seconds timeout) {
  while (const std::optional<std::string> line = process_->receive(timeout)) {
    if (line == "ready") return true;
    std::istringstream fields(*line);
    std::string word;
    fields >> word;
    if (word == "sampling") fields >> sampling_rights_.error >> sampling_rights_.with_kernel;
    if (word != "loaded") continue;
    LoadedCode& code = loaded_code_.emplace_back();
    std::string file;
    std::getline(fields >> code.start >> code.end >> code.base >> std::ws, file);
    code.file = file.empty() ? program_ : std::filesystem::path(file);
  }
  process_.reset();
  return false;
}

Sample Worker::sample(const std::string& name, std::int64_t iterations, support::Seconds timeout) {
  // With next to no minimum time the library is content with its first run.
  std::vector<std::string> flags = flags_for(name, "0.000000001");
  // Versions that lack these would refuse them on a command line, but pass over them here.
  flags.insert(flags.end(),
               {"--benchmark_min_warmup_time=0", "--benchmark_report_aggregates_only=false",
                "--benchmark_enable_random_interleaving=false", "--benchmark_dry_run=false"});
  const auto began = support::Clock::now();
  process_->send(fmt::format("{} {} {}\t{}", iterations, namesake_of(name),
                             core_for(name).value_or(-1), fmt::join(flags, "\t")));
  const std::optional<std::string> json = process_->receive(timeout, "\nloop ");
  const std::optional<std::string> figures =
      json ? process_->receive(timeout, "\ndone\n") : std::nullopt;
  const double seconds = support::Seconds(support::Clock::now() - began).count();
  if (!figures) {
    Sample failure = sample_from_failure(name, process_->finish(support::Seconds(0)));
    failure.seconds = seconds;
    process_.reset();
    return failure;
  }

  Sample sample = sample_from_json(name, *json);
  sample.seconds = seconds;
  sample.loop = read_figures(*figures);
  if (sample.series) add_time_of_helper_threads(*sample.series, sample.loop);
  return sample;
}

LoopFigures Worker::read_figures(const std::string& text) const {
  LoopFigures loop;
  std::istringstream lines(text);
  double nanoseconds = 0;
  lines >> loop.iterations >> nanoseconds >> loop.helper_nanoseconds;
  loop.seconds = nanoseconds / 1e9;
  for (std::string word, rest; lines >> word && std::getline(lines, rest);) {
    std::istringstream fields(rest);
    if (word == "stack") {
      loop.stacks.push_back(read_stack(fields));
    } else {
      fields >> loop.counts[word];
    }
  }
  return loop;
}

StackSample Worker::read_stack(std::istream& fields) const {
  StackSample stack;
  fields >> stack.nanoseconds;
  for (std::uint64_t address = 0; fields >> address;) {
    if (!stack.frames.empty()) --address;  // A return address may be on the next line.
    const auto holds = [&](const LoadedCode& code) {
      return code.start <= address && address < code.end;
    };
    const auto code = std::ranges::find_if(loaded_code_, holds);
    stack.frames.push_back(
        code == loaded_code_.end() ? CodeAddress() : CodeAddress{code->file, address - code->base});
  }
  return stack;
}

}  // namespace friends4::bench
