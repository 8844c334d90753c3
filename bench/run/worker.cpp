#include "worker.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <sstream>

#include "core/support/installation.hpp"
#include "program.hpp"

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
  runs_to_its_end([&] { process_->finish(support::Seconds(5)); });
}

void Worker::dismiss() {
  if (process_) process_->send("");
}

bool Worker::wait_until_ready(support::Seconds timeout) {
  while (process_ && !is_ready_) {
    const std::optional<std::string> line = process_->receive(timeout);
    if (!line) {
      end();
      break;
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

Sample Worker::answer(support::Seconds timeout) {
  const auto json = process_ ? process_->receive(timeout, "\nloop ") : std::nullopt;
  const auto figures = json ? process_->receive(timeout, "\ndone ") : std::nullopt;
  const auto written = figures ? process_->receive(timeout) : std::nullopt;
  const double seconds = support::seconds_since(asked_at_);
  Sample sample;
  if (written) {
    sample = sample_from_json(asked_for_, *json);
    read_figures(*figures, sample);
    const auto in_last_line = static_cast<long>(written->size() + std::strlen("done \n"));
    sample.usage.bytes_written = std::stol(*written) - (process_->bytes_received() - in_last_line);
  } else {
    end();
    if (is_ready_ || !exit_.succeeded()) sample = sample_from_failure(asked_for_.name, exit_);
  }
  sample.seconds = seconds;
  return sample;
}

void Worker::end() {
  if (process_) exit_ = process_->finish(support::Seconds(0));
  process_.reset();
}

void Worker::read_figures(const std::string& text, Sample& sample) const {
  LoopFigures& loop = sample.loop;
  std::istringstream lines(text);
  lines >> loop.iterations >> loop.helper_nanoseconds >> loop.seconds >> loop.set_up_seconds;
  loop.seconds /= 1e9;
  loop.set_up_seconds /= 1e9;
  for (std::string word, rest; lines >> word && std::getline(lines, rest);) {
    std::istringstream fields(rest);
    if (word == "stack") {
      loop.stacks.push_back(read_stack(fields));
    } else if (word == "usage") {
      support::Usage& usage = sample.usage;
      fields >> usage.cpu_seconds >> usage.main_thread_seconds >> usage.waits;
      usage.cpu_seconds /= 1e9;
      usage.main_thread_seconds /= 1e9;
    } else {
      fields >> loop.counts[word];
    }
  }
}

CallStack Worker::read_stack(std::istream& fields) const {
  CallStack stack;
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
