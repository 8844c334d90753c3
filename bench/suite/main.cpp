// friends4-benchmarks: a plain Google Benchmark executable.
#include <iostream>

#include "context.hpp"
#include "suite.hpp"

namespace friends4::bench {
namespace {

/// Passes lines to stderr, except the harmless warning that Debian's library "was built as DEBUG".
class DebugWarningFilter : public std::streambuf {
  int_type overflow(int_type character) override {
    line_ += traits_type::to_char_type(character);
    if (character != '\n') return character;
    if (line_.find("Library was built as DEBUG") == std::string::npos) std::cerr << line_;
    line_.clear();
    return character;
  }

  std::string line_;
};

/// Rewrites --benchmark_min_time for the linked Google Benchmark: 1.7 wants "0.01", and later
/// versions "0.01s". A count of iterations, such as "100x", stays as it is.
std::string with_accepted_min_time(std::string argument) {
  if (!argument.starts_with("--benchmark_min_time=") || argument.ends_with('x')) return argument;
  if (argument.ends_with('s')) argument.pop_back();
  return argument + FRIENDS4_MIN_TIME_UNIT;
}

int run(std::vector<std::string> arguments) {
  const BoardFlags flags = take_board_flags(arguments);
  std::vector<char*> argv;
  for (std::string& argument : arguments) {
    argument = with_accepted_min_time(argument);
    argv.push_back(argument.data());
  }
  int argc = static_cast<int>(argv.size());
  argv.push_back(nullptr);
  benchmark::Initialize(&argc, argv.data());
  if (benchmark::ReportUnrecognizedArguments(argc, argv.data())) return 2;
  for (const auto& [name, value] : describe_machine_and_build())
    benchmark::AddCustomContext(name, value);
  benchmark::AddCustomContext("seed", std::to_string(suite_seed));
  register_benchmarks(flags);

  DebugWarningFilter filter;
  std::ostream errors(&filter);
  const auto display = benchmark::CreateDefaultDisplayReporter();  // Its type varies by version.
  display->SetErrorStream(&errors);
  benchmark::RunSpecifiedBenchmarks(&*display);
  benchmark::Shutdown();
  return any_answer_was_wrong() ? 1 : 0;
}

}  // namespace
}  // namespace friends4::bench

int main(int argc, char** argv) try {
  return friends4::bench::run({argv, argv + argc});
} catch (const std::exception& error) {
  std::cerr << "friends4-benchmarks: " << error.what() << '\n';
  return 2;
}
