#include "worker.hpp"

#include <fmt/ranges.h>

#include <cstring>
#include <sstream>

#include "core/support/installation.hpp"
#include "program.hpp"

namespace friends4::bench {
namespace {

/// A part of the program or of one of its libraries, as it lies in the worker's memory.
struct LoadedCode {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  std::uint64_t base = 0;  ///< An address minus this is the address within the file.
  std::string file;
};

CallStack read_stack(std::istream& fields, const std::vector<LoadedCode>& loaded) {
  CallStack stack;
  fields >> stack.nanoseconds;
  for (std::uint64_t address = 0; fields >> address;) {
    if (!stack.frames.empty()) --address;  // A return address may be on the next line.
    CodeAddress& frame = stack.frames.emplace_back();
    for (const LoadedCode& code : loaded) {
      if (code.start <= address && address < code.end) frame = {code.file, address - code.base};
    }
  }
  return stack;
}

// Reads the agent's own part of an answer, which follows the word "loop".
void read_figures(const std::string& text, const std::string& program, Sample& sample) {
  LoopFigures& loop = sample.loop;
  support::Usage& usage = sample.usage;
  std::istringstream lines(text);
  lines >> loop.iterations >> loop.helper_nanoseconds >> loop.seconds >> loop.set_up_seconds;
  std::vector<LoadedCode> loaded;
  for (std::string word, rest; lines >> word && std::getline(lines, rest);) {
    std::istringstream fields(rest);
    if (word == "loaded") {
      LoadedCode& code = loaded.emplace_back();
      std::getline(fields >> code.start >> code.end >> code.base >> std::ws, code.file);
      if (code.file.empty()) code.file = program;
    } else if (word == "stack") {
      loop.stacks.push_back(read_stack(fields, loaded));
    } else if (word == "usage") {
      fields >> usage.cpu_seconds >> usage.main_thread_seconds >> usage.waits;
    } else {
      fields >> loop.counts[word];
    }
  }
  for (double* time :
       {&loop.seconds, &loop.set_up_seconds, &usage.cpu_seconds, &usage.main_thread_seconds})
    *time /= 1e9;  // The agent reports nanoseconds.
}

}  // namespace

Worker::Worker(support::Command start, Meter meter) : program_(start.arguments.front()) {
  // The agent is preloaded by its bare name, since LD_PRELOAD cannot hold a path with a space.
  add_library_folder(start, support::library_file(""));
  std::string& preloaded = variable_of(start, "LD_PRELOAD");
  preloaded.insert(0, "libfriends4-agent.so ");
  if (meter == Meter::heap) preloaded.insert(0, "libfriends4-heap.so ");
  // Otherwise AddressSanitizer would refuse to start behind what is preloaded.
  variable_of(start, "ASAN_OPTIONS") += ":verify_asan_link_order=0";
  start.environment["FRIENDS4_SERVE"] = "1";
  if (meter == Meter::instructions) start.environment["FRIENDS4_INSTRUCTIONS"] = "1";
  if (meter == Meter::stacks) start.environment["FRIENDS4_STACKS"] = "1";
  // A program that the agent cannot take over then ends quickly.
  start.arguments.emplace_back("--benchmark_list_tests=true");
  process_.emplace(start);
}

Worker::~Worker() {
  dismiss();
  if (process_) runs_to_its_end([&] { process_->finish(support::Seconds(5)); });
}

void Worker::dismiss() {
  if (process_) process_->send("");
}

bool Worker::wait_until_ready(support::Seconds timeout) {
  if (const auto greeting = is_ready_ ? std::nullopt : receive(timeout, "ready\n")) {
    is_ready_ = true;
    std::istringstream(*greeting) >> sampling_rights_.error >> sampling_rights_.with_kernel;
  }
  return is_alive();
}

void Worker::ask(const Listed& benchmark, const Length& length, std::optional<int> core) {
  asked_for_ = benchmark;
  asked_at_ = support::Clock::now();
  std::vector<std::string> flags = flags_for(benchmark, length);
  // Versions that lack these would refuse them on a command line, but pass over them here.
  flags.insert(flags.end(),
               {"--benchmark_report_aggregates_only=false",
                "--benchmark_enable_random_interleaving=false", "--benchmark_dry_run=false"});
  if (!length.min_time.empty()) flags.emplace_back("--benchmark_min_warmup_time=0");
  if (!process_) return;
  process_->send(fmt::format("{} {} {}\t{}",
                             has_fixed_iterations(benchmark.name) ? 1 : length.iterations,
                             benchmark.namesake, core.value_or(-1), fmt::join(flags, "\t")));
}

Sample Worker::answer(const TimeLimits& limits) {
  const support::Seconds timeout = limits.for_next_run();
  const auto json = receive(timeout, "\nloop ");
  const auto figures = receive(timeout, "\ndone ");
  const auto written = receive(timeout, "\n");
  const double seconds = support::seconds_since(asked_at_);
  Sample sample;
  if (written) {
    sample = sample_from_json(asked_for_, *json);
    read_figures(*figures, program_, sample);
    // The answers themselves must not count as writing to a file.
    const auto in_last_line = static_cast<long>(written->size() + std::strlen("done \n"));
    sample.usage.bytes_written = std::stol(*written) - (process_->bytes_received() - in_last_line);
  } else if (is_ready_ || !exit_.succeeded()) {
    sample = sample_from_failure(asked_for_, exit_, limits);
  }
  sample.seconds = seconds;
  return sample;
}

// Returns the answer up to `end`. If that does not come, the process is ended.
std::optional<std::string> Worker::receive(support::Seconds timeout, std::string_view end) {
  if (!process_) return std::nullopt;
  if (auto text = process_->receive(timeout, end)) return text;
  exit_ = process_->finish(support::Seconds(0));
  process_.reset();
  return std::nullopt;
}

}  // namespace friends4::bench
