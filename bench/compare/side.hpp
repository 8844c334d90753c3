// One side of a comparison: a git revision, a Google Benchmark executable or a saved result.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bench/compare/results/results.hpp"
#include "core/support/files.hpp"
#include "core/support/process/process.hpp"
#include "git.hpp"

namespace friends4::bench {

/// With 16, the spread between layouts alone kept some intervals wider than 2%.
inline constexpr int layout_count = 32;

struct Side {
  std::string label;
  std::optional<Results> saved = {};
  std::filesystem::path program = {};  ///< Empty for a saved result.
  std::map<std::string, std::string> environment = {};
  // Only for a revision.
  std::vector<std::filesystem::path> layouts = {};  ///< The program, linked in shuffled orders.
  std::filesystem::path sources = {};               ///< A copy of its files.
  std::filesystem::path built_from = {};            ///< Where the compiler saw them.
  std::string compiler = {};
};

class BuildFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Builds it in a cache. "." is the working tree, with the new files that git does not ignore.
/// Throws BuildFailed.
Side build_revision(const Project& project, const std::string& revision);

/// A file if there is one of that name, or else a revision, which it builds.
Side open_side(const Project& project, const std::string& argument);

/// `filter` is an extended regular expression; a '-' before it turns it round, as in Google
/// Benchmark. Without one, our own revisions are compared on a set that covers every path, and all
/// else on everything.
std::vector<std::string> select_benchmarks(const Side& old_side, const Side& new_side,
                                           std::string filter);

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
