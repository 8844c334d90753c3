// Failures, grouped by cause. A cause has one minimised reproducer, which is named after it and
// never replaced. Every failing input is also kept as it came, in failed/ beside the findings.
#pragma once

#include <list>

#include "core/support/report/document.hpp"
#include "libfuzzer_log.hpp"
#include "workspace.hpp"

namespace friends4::fuzz {

struct Finding {
  std::string cause;
  std::string target;
  std::filesystem::path reproducer = {};  ///< Empty if no input is to blame, or none was saved.
  std::string report = {};
  SourceLine place = {};            ///< Its file is from the root of the tree, or empty.
  int times = 1;                    ///< In this run.
  bool known = false;               ///< From an earlier run.
  std::optional<bool> is_new = {};  ///< Whether it passes on the revision of --since.

  /// The cause, and then the report.
  [[nodiscard]] support::Document document() const;
};

class Findings {
 public:
  Findings(const Workspace& workspace, std::span<const Fuzzer> fuzzers)
      : workspace_(workspace), fuzzers_(fuzzers) {}

  // Each gives the finding that the failure belongs to.
  const Finding& add(const Fuzzer& fuzzer, const std::filesystem::path& file, std::string log);
  const Finding& add(Finding finding);

  /// From earlier runs.
  [[nodiscard]] Files reproducers_of(const Fuzzer& fuzzer) const;
  [[nodiscard]] std::list<Finding>& all() { return all_; }

 private:
  [[nodiscard]] bool has(const std::string& cause) const;
  void save_reproducer(Finding& finding, const Fuzzer& fuzzer, const std::string& input,
                       std::string log, bool repeats) const;

  const Workspace& workspace_;
  std::span<const Fuzzer> fuzzers_;
  std::list<Finding> all_;
};

// reproducer.cpp

/// The smallest input found, in about 30 s, that fails for the same cause.
std::string minimise(Fuzzer fuzzer, std::string input, const std::string& cause);

/// The stack from `log`, and the input as its format shows it.
std::string describe_failure(const Fuzzer& fuzzer, const std::string& input, std::string log);

/// As C writes it.
std::string string_literal(std::string_view bytes);

}  // namespace friends4::fuzz
