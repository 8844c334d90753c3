#include "worker.hpp"

#include <fmt/ranges.h>

#include <sstream>

#include "core/support/installation.hpp"
#include "program.hpp"

namespace friends4::bench {
namespace {

/// A code segment of the program or of one of its libraries, in the worker's memory.
struct LoadedCode {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  std::uint64_t base = 0;  ///< An address minus this is the address within the file.
  std::string file;
};

// Reads "NANOSECONDS ADDRESS...", and makes each address relative to the file that holds it.
CallStack read_stack(std::istream& fields, const std::vector<LoadedCode>& loaded) {
  CallStack stack;
  fields >> stack.nanoseconds;
  for (std::uint64_t address = 0; fields >> address;) {
    // A caller's return address may belong to the next source line, so step back into the call.
    if (!stack.frames.empty()) --address;
    CodeAddress& frame = stack.frames.emplace_back();
    for (const LoadedCode& code : loaded) {
      if (code.start <= address && address < code.end) frame = {code.file, address - code.base};
    }
  }
  return stack;
}

// Reads the lines of an answer from "loop" to "usage", whose format is in agent/agent.hpp.
void read_agent_figures(const std::string& text, const std::string& program, Sample& sample) {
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
      if (code.file.empty()) code.file = program;  // The loader has no path for the executable.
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

Worker::Worker(support::Command command, Meter meter) : executable_(command.arguments.front()) {
  // The agent is preloaded by its bare name, since LD_PRELOAD cannot hold a path with a space.
  prepend_to_library_path(command, support::library_file(""));
  std::string& preloaded = editable_variable(command, "LD_PRELOAD");
  preloaded.insert(0, "libfriends4-agent.so ");
  if (meter == Meter::heap) preloaded.insert(0, "libfriends4-heap.so ");
  // By default, AddressSanitizer refuses to start unless it is the first library loaded.
  editable_variable(command, "ASAN_OPTIONS") += ":verify_asan_link_order=0";
  command.environment["FRIENDS4_SERVE"] = "1";
  if (meter == Meter::instructions) command.environment["FRIENDS4_INSTRUCTIONS"] = "1";
  if (meter == Meter::stacks) command.environment["FRIENDS4_STACKS"] = "1";
  // If the agent cannot take the program over, it then only lists its benchmarks and ends.
  command.arguments.emplace_back("--benchmark_list_tests=true");
  process_.emplace(command);
}

Worker::~Worker() {
  dismiss();
  if (process_) runs_to_completion([&] { process_->finish(support::Seconds(5)); });
}

bool Worker::wait_until_ready(support::Seconds timeout) {
  if (is_ready_) return is_alive();
  if (const auto greeting = receive_or_kill(timeout, "ready\n")) {
    is_ready_ = true;
    std::istringstream(*greeting) >> sampling_rights_.error >> sampling_rights_.with_kernel;
  }
  return is_alive();
}

void Worker::start_sample(const Listed& benchmark, const Length& length, std::optional<int> core) {
  requested_ = benchmark;
  requested_at_ = support::Clock::now();
  std::vector<std::string> flags = flags_to_run(benchmark, length);
  // Only a worker gets these flags. It ignores any that are unknown, but an old `main` would fail.
  flags.insert(flags.end(),
               {"--benchmark_report_aggregates_only=false",
                "--benchmark_enable_random_interleaving=false", "--benchmark_dry_run=false"});
  if (!length.is_full()) flags.emplace_back("--benchmark_min_warmup_time=0");
  if (!process_) return;
  const auto min_iterations = has_fixed_iterations(benchmark.name) ? 1 : length.iterations;
  process_->send(fmt::format("{} {} {}\t{}", min_iterations, benchmark.occurrence,
                             core.value_or(-1), fmt::join(flags, "\t")));
}

Sample Worker::await_sample(const TimeLimits& limits) {
  const support::Seconds timeout = limits.for_next_run();
  const auto json = receive_or_kill(timeout, "\nloop ");
  const auto figures = receive_or_kill(timeout, "\ndone ");
  const auto byte_count = receive_or_kill(timeout, "\n");
  const double seconds = support::seconds_since(requested_at_);
  Sample sample;
  if (byte_count) {  // This comes last, so the answer is complete.
    sample = sample_from_json(requested_, *json);
    read_agent_figures(*figures, executable_, sample);
    // The count includes the output that we received before the "done" line, so subtract that.
    const long sent_to_us = process_->bytes_received() - std::ssize("done " + *byte_count + "\n");
    sample.usage.bytes_written = std::stol(*byte_count) - sent_to_us;
  } else if (is_ready_ || !exit_.succeeded()) {  // A clean exit before "ready" means no agent.
    sample = sample_from_failure(requested_, exit_, limits);
  }
  sample.seconds = seconds;
  return sample;
}

std::optional<std::string> Worker::receive_or_kill(support::Seconds timeout,
                                                   std::string_view delimiter) {
  if (!process_) return std::nullopt;
  if (auto text = process_->receive(timeout, delimiter)) return text;
  exit_ = process_->finish(support::Seconds(0));
  process_.reset();
  return std::nullopt;
}

}  // namespace friends4::bench
