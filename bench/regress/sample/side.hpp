// One side of a comparison: a git revision, a Google Benchmark executable or a saved result.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bench/regress/project/build.hpp"
#include "bench/regress/sample/results/results.hpp"
#include "core/support/files.hpp"
#include "core/support/process/process.hpp"

namespace friends4::bench {

struct Side : Program {
  std::optional<Results> saved = {};  ///< Then there is no program, only its label.
};

/// Anything but a file is taken for one.
bool names_revision(const std::string& argument);

/// Builds it, if it is a revision.
Side open_side(const Project& project, const std::string& argument);

/// `filter` is an extended regular expression; a '-' before it turns it round, as in Google
/// Benchmark. An empty one selects all.
std::vector<std::string> select_benchmarks(const Side& old_side, const Side& new_side,
                                           const std::string& filter);

/// Throws if the program is not a Google Benchmark executable.
std::vector<std::string> list_benchmarks(const Side& side);

/// A regular expression that matches just this text.
std::string literal_pattern(std::string_view text);

/// Whether a benchmark may start threads, and so must not be pinned to one core.
bool uses_threads(const std::string& name);

/// Drives any Google Benchmark executable, of version 1.7 to 1.9.
class Executable {
 public:
  Executable(const Side& side, support::Seconds timeout);

  /// A few milliseconds of one benchmark on one core. A crash or a hang is a failure of that
  /// benchmark. Nothing if the program has none of that name.
  std::optional<Series> sample(const std::string& name, std::size_t layout);

  /// The program in one of its layouts.
  [[nodiscard]] static support::Command command(const Side& side, std::size_t layout);

  /// The arguments that make one run last `seconds` and write its result to `file`.
  [[nodiscard]] std::vector<std::string> arguments(const std::string& pattern,
                                                   std::string_view seconds,
                                                   const std::string& file) const;

  /// Of the latest run.
  [[nodiscard]] const Context& context() const { return context_; }

 private:
  const Side& side_;
  support::Seconds timeout_;
  std::string time_unit_;
  support::ScratchFolder scratch_;
  Context context_;
};

}  // namespace friends4::bench
