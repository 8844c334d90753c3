#include "fuzzer.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>

#include "core/support/installation.hpp"

namespace friends4::fuzz {
namespace {

support::Exit replay_in_one_process(const Fuzzer& fuzzer, std::span<const fs::path> files) {
  support::Command command = fuzzer.command({});
  command.arguments.insert(command.arguments.end(), {"-runs=1", "-max_len=0"});
  for (const fs::path& file : files) command.arguments.push_back(fs::absolute(file));
  command.environment.insert(fuzzer.replay_variables.begin(), fuzzer.replay_variables.end());
  command.environment["ASAN_OPTIONS"] += ":malloc_context_size=30";  // Full allocation stacks.
  return support::run(command);
}

}  // namespace

support::Command Fuzzer::command(const Strings& arguments) const {
  Strings all_flags{"-timeout=10", "-report_slow_units=100000", "-rss_limit_mb=2048"};
  all_flags.insert(all_flags.end(), arguments.begin(), arguments.end());
  all_flags.insert(all_flags.end(), flags.begin(), flags.end());
  support::Command command = base_command;
  command.arguments.insert(command.arguments.begin() + 1, all_flags.begin(), all_flags.end());
  command.keeps_last_output = true;

  // A sanitizer takes the last value of an option, so the target's and the user's override ours.
  const auto set_defaults = [&](const char* variable, const std::string& defaults) {
    std::string& value = command.environment[variable];
    value = fmt::format("{}:{}:{}", defaults, value, support::variable_or(variable, ""));
  };
  // Short allocation stacks are quicker to record, but with under two frames no leak is found. A
  // quarantine of 10 MB holds freed memory for hundreds of runs, and more only costs page faults.
  set_defaults("ASAN_OPTIONS", "malloc_context_size=2:quarantine_size_mb=10");
  set_defaults("LSAN_OPTIONS", fmt::format("print_suppressions=0:suppressions=\"{}\"",
                                           support::data_file("leaks.supp").string()));
  set_defaults("UBSAN_OPTIONS", "print_stacktrace=1:halt_on_error=1");
  return command;
}

void Fuzzer::require_it_starts() const {
  const support::Exit exit = support::run(command({"-help=1"}), std::chrono::minutes(1));
  constexpr std::string_view bad_flag = "WARNING: unrecognized flag '";
  if (const std::size_t at = exit.err.find(bad_flag); at != std::string::npos) {
    const std::string rest = exit.err.substr(at + bad_flag.size());
    throw std::invalid_argument("libFuzzer has no flag " + rest.substr(0, rest.find('\'')));
  }
  if (exit.succeeded()) return;
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  throw std::runtime_error(fmt::format(
      "the fuzzer {} cannot start: it {} before any input.\n{}{}", name, exit.describe(),
      read_failure(exit.err).report,
      address_space.rlim_cur == RLIM_INFINITY
          ? ""
          : "The sanitizers reserve terabytes of addresses, so lift the limit of `ulimit -v`."));
}

Failure Fuzzer::failure_of(const support::Exit& exit) const {
  // A forking target writes to the answer pipe only if fork fails, which is not the input's fault.
  if (!isolation_variable.empty() && !exit.answers.empty()) throw std::runtime_error(exit.answers);
  Failure failure = read_failure(exit.err);
  if (failure.cause.empty()) failure.cause = unreported_cause;
  return failure;
}

std::optional<Failure> Fuzzer::replay(const fs::path& file) const {
  const support::Exit exit = replay_in_one_process(*this, {&file, 1});
  return exit.succeeded() ? std::nullopt : std::optional(failure_of(exit));
}

void Fuzzer::replay_all(std::span<const fs::path> files,
                        const std::function<bool(const fs::path&, const Failure&)>& on_fail) const {
  constexpr std::size_t most_on_a_command_line = 500;
  while (!files.empty()) {
    auto batch = files.first(std::min(most_on_a_command_line, files.size()));
    if (const support::Exit exit = replay_in_one_process(*this, batch); !exit.succeeded()) {
      const Failure failure = failure_of(exit);
      const auto failed = std::ranges::find_if(
          batch, [&](const fs::path& file) { return absolute(file) == failure.input; });
      if (failed == batch.end())
        throw std::runtime_error(fmt::format("the fuzzer {} {} before any input:\n{}", name,
                                             exit.describe(), failure.report));
      if (!on_fail(*failed, failure)) return;
      batch = {batch.begin(), failed + 1};  // The files after it have not run yet.
    }
    files = files.subspan(batch.size());
  }
}

}  // namespace friends4::fuzz
