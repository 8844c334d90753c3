// Failures, grouped by cause. A cause has one minimised reproducer, which is named after it and
// never replaced. Every failing input is also kept as it came, in failed/ beside the findings.
#pragma once

#include <list>

#include "core/support/report/document.hpp"
#include "fuzz/engine/fuzzer.hpp"

namespace friends4::fuzz {

struct Finding {
  std::string cause;
  std::string target;
  std::filesystem::path reproducer = {};  ///< Empty if no input is to blame.
  std::string report = {};
  int times = 1;       ///< In this run.
  bool known = false;  ///< From an earlier run.

  /// The cause, and then the report.
  [[nodiscard]] support::Document document() const;
};

class Findings {
 public:
  Findings(std::filesystem::path folder, std::span<const Fuzzer> fuzzers);

  // Each gives the finding that the failure belongs to.
  const Finding& add(const Fuzzer& fuzzer, const std::filesystem::path& input,
                     std::string_view log);
  const Finding& add(Finding finding);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] const std::list<Finding>& all() const { return all_; }

 private:
  [[nodiscard]] bool has(const std::string& cause) const;
  const Finding& add_confirmed(const Fuzzer& fuzzer, const std::filesystem::path& input,
                               std::string log);

  std::filesystem::path folder_;
  const Fuzzer* solve_ = nullptr;
  std::list<Finding> all_;
};

// reproducer.cpp

/// The smallest input found, in about 30 s, that fails for the same cause.
std::string minimise(Fuzzer fuzzer, std::string input, const std::string& cause);

/// The stack from `log`, the input drawn as text, a unit test and the replay command.
std::string describe_finding(const Fuzzer& fuzzer, const std::filesystem::path& file,
                             std::string_view log);

}  // namespace friends4::fuzz
