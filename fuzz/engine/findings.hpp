// Failures, grouped by cause. A cause has one minimised reproducer, which is named after it and
// never replaced. Every failing input is also kept as it came, in failed/ beside the findings.
#pragma once

#include "core/support/report/document.hpp"
#include "workspace.hpp"

namespace friends4::fuzz {

struct Finding {
  std::string cause;  ///< Such as "leak in grid.cpp:31".
  std::string target;
  std::string report;
  fs::path reproducer = {};         ///< Empty if no input is to blame, or none could be saved.
  SourceLine place = {};            ///< Its file is relative to the root of the tree, or empty.
  int times = 0;                    ///< How often this run met it.
  bool known = false;               ///< An earlier run saved a reproducer that still fails.
  std::optional<bool> is_new = {};  ///< With --since: whether it passes on that revision.

  [[nodiscard]] support::Document document() const;
};

class Findings {
 public:
  Findings(const Workspace& workspace, std::span<const Fuzzer> fuzzers)
      : workspace_(workspace), fuzzers_(fuzzers) {}

  /// Returns the stored finding with this cause, after adding it or raising its `times`.
  Finding& add_or_count(const Finding& finding);
  /// Records that the input in `file` failed. A cause's first input is also minimised and saved.
  const Finding& add_failure(const Fuzzer& fuzzer, const fs::path& file, Failure failure);
  [[nodiscard]] Files saved_reproducers(const Fuzzer& fuzzer) const;
  std::vector<Finding>& all() { return all_; }

 private:
  const Workspace& workspace_;
  std::span<const Fuzzer> fuzzers_;
  std::vector<Finding> all_;
};

// The rest is in reproducer.cpp.

/// Shrinks the input for up to about 30 s, in steps that each still fail with `cause`.
std::string minimise(Fuzzer fuzzer, std::string input, const std::string& cause);

/// Returns the failure's report with a tidied stack, followed by the input in a readable form.
std::string describe_failure(const Fuzzer& fuzzer, const std::string& input,
                             const Failure& failure);

/// Writes the bytes as a C string literal. '?' is escaped too, so that it starts no trigraph.
std::string string_literal(std::string_view bytes);

}  // namespace friends4::fuzz
