// Driving any Google Benchmark executable, of version 1.7 to 1.9.
#pragma once

#include "compare/side.hpp"
#include "programs/files.hpp"
#include "programs/process.hpp"

namespace friends4::bench {

/// Throws if the program is not a Google Benchmark executable.
std::vector<std::string> list_benchmarks(const Side& side);

/// A regular expression that matches just this text.
std::string literal_pattern(std::string_view text);

class BenchmarkRunner {
 public:
  BenchmarkRunner(const Side& side, programs::Seconds timeout);

  /// A few milliseconds of one benchmark on one core. A crash or a hang is a failure of that
  /// benchmark. Nothing if the program has none of that name.
  std::optional<Series> sample(const std::string& name, std::size_t layout);

  /// The arguments that make one run last `seconds` and write its result to `file`.
  [[nodiscard]] std::vector<std::string> arguments(const std::string& pattern,
                                                   std::string_view seconds,
                                                   const std::string& file) const;

  /// Of the latest run.
  [[nodiscard]] const Context& context() const { return context_; }

 private:
  const Side& side_;
  programs::Seconds timeout_;
  std::string time_unit_;
  programs::ScratchFolder scratch_;
  Context context_;
};

}  // namespace friends4::bench
