#include "fuzzer.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>

#include "core/support/installation.hpp"
#include "libfuzzer_log.hpp"

namespace friends4::fuzz {

namespace fs = std::filesystem;

namespace {

support::Exit replay_together(const Fuzzer& fuzzer, std::span<const fs::path> files) {
  support::Command command = fuzzer.command({});
  command.arguments.insert(command.arguments.end(), {"-runs=1", "-max_len=0"});
  for (const fs::path& file : files) command.arguments.push_back(fs::absolute(file));
  command.environment.insert(fuzzer.replay_variables.begin(), fuzzer.replay_variables.end());
  if (!fuzzer.isolation_variable.empty())
    command.environment[fuzzer.isolation_variable] = "/dev/null";
  command.environment["ASAN_OPTIONS"] += ":malloc_context_size=30";
  return support::run(command);
}

}  // namespace

support::Command Fuzzer::command(const std::vector<std::string>& arguments) const {
  std::vector<std::string> ours{"-timeout=10", "-report_slow_units=100000", "-rss_limit_mb=2048"};
  ours.insert(ours.end(), arguments.begin(), arguments.end());
  ours.insert(ours.end(), flags.begin(), flags.end());
  support::Command command = start;
  command.arguments.insert(command.arguments.begin() + 1, ours.begin(), ours.end());
  command.keeps_last_output = true;

  const auto set_options = [&](const char* variable, const std::string& options) {
    std::string& all = command.environment[variable];
    all = fmt::format("{}:{}:{}", options, all, support::variable_or(variable, ""));
  };
  // Short stacks are quicker to record. With fewer than two frames no leak is found. Freed memory
  // is held back for hundreds of runs even so, and more would only cost page faults.
  set_options("ASAN_OPTIONS", "malloc_context_size=2:quarantine_size_mb=10");
  set_options("LSAN_OPTIONS", fmt::format("print_suppressions=0:suppressions=\"{}\"",
                                          support::data_file("leaks.supp").string()));
  set_options("UBSAN_OPTIONS", "print_stacktrace=1:halt_on_error=1");
  return command;
}

Files Fuzzer::seed_files() const {
  Files files;
  for (const fs::path& folder : seeds) std::ranges::copy(files_in(folder), back_inserter(files));
  return files;
}

void Fuzzer::probe() const {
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
      read_failure(exit.err),
      address_space.rlim_cur == RLIM_INFINITY
          ? ""
          : "The sanitizers reserve terabytes of addresses, so lift the limit of `ulimit -v`."));
}

support::Exit Fuzzer::replay(const fs::path& file) const {
  return replay_together(*this, {&file, 1});
}

std::optional<Fuzzer::Failure> Fuzzer::first_failure(std::span<const fs::path> files) const {
  constexpr std::size_t most_on_a_command_line = 500;
  for (std::size_t done = 0; done < files.size(); done += most_on_a_command_line) {
    const auto part = files.subspan(done, std::min(most_on_a_command_line, files.size() - done));
    const support::Exit exit = replay_together(*this, part);
    if (exit.succeeded()) continue;
    const auto is_last_started = [&, last = last_started_input(exit.err)](const fs::path& file) {
      return fs::absolute(file) == last;
    };
    const auto failed = std::ranges::find_if(part, is_last_started);
    if (failed == part.end())
      throw std::runtime_error(fmt::format("the fuzzer {} {} before any input:\n{}", name,
                                           exit.describe(), read_failure(exit.err)));
    return Failure{done + (failed - part.begin()), exit.err};
  }
  return std::nullopt;
}

Files files_in(const fs::path& folder) {
  Files files;
  if (!fs::is_directory(folder)) return files;
  for (const auto& entry : fs::directory_iterator(folder)) {
    const fs::path& path = entry.path();
    if (path.filename().string().starts_with('.') || path.extension() == ".partial") continue;
    if (entry.is_regular_file()) files.push_back(path);
    if (!entry.is_symlink()) std::ranges::copy(files_in(path), back_inserter(files));
  }
  std::ranges::sort(files);
  return files;
}

std::string length_flag(const Files& inputs) {
  std::uintmax_t longest = 1;
  for (const fs::path& file : inputs) longest = std::max(longest, fs::file_size(file));
  return fmt::format("-max_len={}", longest);
}

}  // namespace friends4::fuzz
