#include "fuzzer.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "core/support/installation.hpp"
#include "fuzz/boards/board_bytes.hpp"
#include "libfuzzer_log.hpp"

namespace friends4::fuzz {

namespace fs = std::filesystem;

namespace {

support::Exit replay_together(const Fuzzer& fuzzer, std::span<const fs::path> files) {
  support::Command command = fuzzer.command({});
  command.arguments.insert(command.arguments.end(), {"-runs=1", "-max_len=0"});
  for (const fs::path& file : files) command.arguments.push_back(fs::absolute(file));
  command.environment["FRIENDS4_EVERY_SOLVER"] = "1";
  command.environment["FRIENDS4_FRESH"] = "/dev/null";
  command.environment["ASAN_OPTIONS"] += ":malloc_context_size=30";
  return support::run(command);
}

}  // namespace

support::Command Fuzzer::command(const std::vector<std::string>& arguments) const {
  // With thousands of edges, libFuzzer's entropic schedule took three quarters of the time.
  std::vector<std::string> ours{takes_large_boards ? "-timeout=120" : "-timeout=10",
                                "-report_slow_units=100000", "-rss_limit_mb=2048", "-entropic=0"};
  const fs::path dictionary = fs::path(seeds).replace_extension(".dict");
  if (fs::exists(dictionary)) ours.push_back("-dict=" + dictionary.string());
  ours.insert(ours.end(), arguments.begin(), arguments.end());
  support::Command command = start;
  command.arguments.insert(command.arguments.begin() + 1, ours.begin(), ours.end());

  const auto set_options = [&](const char* variable, const std::string& options) {
    std::string& all = command.environment[variable];
    all = fmt::format("{}:{}:{}", options, all, support::variable_or(variable, ""));
  };
  // Short stacks are quicker to record. With fewer than two frames no leak is found. Freed memory
  // is held back for hundreds of runs even so, and more would only cost page faults.
  set_options("ASAN_OPTIONS", "malloc_context_size=2:quarantine_size_mb=10");
  set_options("UBSAN_OPTIONS", "print_stacktrace=1");
  return command;
}

std::string Fuzzer::length_flag(const std::vector<fs::path>& folders) const {
  std::uintmax_t longest = takes_boards ? longest_input : 2048;
  for (const fs::path& folder : folders) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      if (entry.is_regular_file()) longest = std::max(longest, entry.file_size());
    }
  }
  return fmt::format("-max_len={}", longest);
}

void Fuzzer::probe() {
  support::Command help = command({"-help=1"});
  help.environment["FRIENDS4_DESCRIBE"] = "1";
  const support::Exit exit = support::run(help, std::chrono::minutes(1));
  takes_boards = exit.out.starts_with("takes boards");
  takes_large_boards = exit.out.starts_with("takes large boards");
  if (const std::size_t at = exit.out.find("\nruns "); at != std::string::npos) {
    std::istringstream names(exit.out.substr(exit.out.find(' ', at)));
    builds.assign(std::istream_iterator<std::string>(names), {});
  }
  constexpr std::string_view bad_flag = "WARNING: unrecognized flag '";
  if (const std::size_t at = exit.err.find(bad_flag); at != std::string::npos) {
    const std::string rest = exit.err.substr(at + bad_flag.size());
    throw std::invalid_argument("libFuzzer has no flag " + rest.substr(0, rest.find('\'')));
  }
  if (exit.succeeded()) return;
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  throw std::runtime_error(fmt::format(
      "the fuzzer cannot start: it {} before any input.\n{}{}", exit.describe(),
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
    if (count_started_inputs(exit.err) == 0)
      throw std::runtime_error(fmt::format("the fuzzer {} before any input:\n{}", exit.describe(),
                                           read_failure(exit.err)));
    return Failure{done + std::min(count_started_inputs(exit.err), part.size()) - 1, exit.err};
  }
  return std::nullopt;
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  if (!fs::is_directory(folder)) return files;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace friends4::fuzz
