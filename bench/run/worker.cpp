#include "worker.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "core/support/installation.hpp"

namespace friends4::bench {

Worker::Worker(support::Command start, Meter meter) : program_(start.arguments.front()) {
  // By its bare name, since LD_PRELOAD cannot hold a path with a space.
  add_library_folder(start, support::library_file(""));
  std::string& preloaded = variable_of(start, "LD_PRELOAD");
  preloaded.insert(0, "libfriends4-agent.so ");
  if (meter == Meter::heap) preloaded.insert(0, "libfriends4-heap.so ");
  // Or AddressSanitizer would refuse to start behind what is preloaded.
  variable_of(start, "ASAN_OPTIONS") += ":verify_asan_link_order=0";
  start.environment["FRIENDS4_SERVE"] = "1";
  if (meter == Meter::instructions) start.environment["FRIENDS4_INSTRUCTIONS"] = "1";
  if (meter == Meter::stacks) start.environment["FRIENDS4_STACKS"] = "1";
  start.arguments.emplace_back("--benchmark_list_tests=true");  // So that any other soon ends.
  process_.emplace(start);
}

Worker::~Worker() {
  if (!process_) return;
  dismiss();
  unless_stopped([&] { return process_->finish(support::Seconds(5)); });
}

void Worker::dismiss() {
  if (process_) process_->send("");
}

bool Worker::wait_until_ready(support::Seconds timeout) {
  while (!is_ready_) {
    const std::optional<std::string> line = process_->receive(timeout);
    if (!line) {
      process_.reset();
      return false;
    }
    is_ready_ = line == "ready";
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
  return true;
}

void Worker::request(const Listed& benchmark, std::int64_t iterations, const std::string& min_time,
                     std::optional<int> core) {
  std::vector<std::string> flags = flags_for(benchmark, min_time);
  // Versions that lack these would refuse them on a command line, but pass over them here.
  flags.insert(flags.end(),
               {"--benchmark_report_aggregates_only=false",
                "--benchmark_enable_random_interleaving=false", "--benchmark_dry_run=false"});
  if (!min_time.empty()) flags.emplace_back("--benchmark_min_warmup_time=0");
  process_->send(fmt::format("{} {} {}\t{}", iterations, benchmark.namesake, core.value_or(-1),
                             fmt::join(flags, "\t")));
}

Sample Worker::run_once(const Listed& benchmark, const std::string& min_time,
                        std::optional<int> core, support::Seconds timeout) {
  // Both are sent ahead, so that the program never waits for us.
  const auto began = support::Clock::now();
  request(benchmark, 1, min_time, core);
  dismiss();
  const support::Exit exit = process_->finish(timeout);
  process_.reset();
  const std::size_t json_end = exit.answers.rfind("\nloop ");
  Sample sample;
  if (json_end != std::string::npos) {
    const std::size_t json_start = exit.answers.find("\nready\n");
    sample = sample_from_json(benchmark, exit.answers.substr(json_start, json_end - json_start));
  } else if (!exit.succeeded()) {
    sample = sample_from_failure(benchmark.name, exit);
  }
  sample.seconds = support::Seconds(support::Clock::now() - began).count();
  sample.usage = exit.usage;
  return sample;
}

Sample Worker::sample(const Listed& benchmark, std::int64_t iterations, std::optional<int> core,
                      support::Seconds timeout) {
  const auto began = support::Clock::now();
  request(benchmark, has_fixed_iterations(benchmark.name) ? 1 : iterations, least_min_time, core);
  const std::optional<std::string> json = process_->receive(timeout, "\nloop ");
  const std::optional<std::string> figures =
      json ? process_->receive(timeout, "\ndone\n") : std::nullopt;
  const double seconds = support::Seconds(support::Clock::now() - began).count();
  if (!figures) {
    Sample failure = sample_from_failure(benchmark.name, process_->finish(support::Seconds(0)));
    failure.seconds = seconds;
    process_.reset();
    return failure;
  }

  Sample sample = sample_from_json(benchmark, *json);
  sample.seconds = seconds;
  sample.loop = read_figures(*figures);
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
