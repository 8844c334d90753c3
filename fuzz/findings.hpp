// Failures, grouped by cause. A cause has one minimised reproducer, which is named after it.
#pragma once

#include <list>
#include <set>

#include "fuzzer.hpp"

namespace friends4::fuzz {

struct Finding {
  std::string cause;
  std::string target;
  std::filesystem::path reproducer = {};  ///< Empty if no input is to blame.
  std::string report = {};
  int times = 1;       ///< In this run.
  bool known = false;  ///< From an earlier run.

  /// The cause, and then the report.
  [[nodiscard]] std::string text() const;
};

class Findings {
 public:
  Findings(std::filesystem::path folder, std::span<const Fuzzer> fuzzers);

  // Each gives the finding that the failure belongs to.
  const Finding& add(const Fuzzer& fuzzer, const std::filesystem::path& input,
                     std::string_view log);
  const Finding& add_without_input(const Fuzzer& fuzzer, std::string_view log);
  const Finding& add(Finding finding);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] const std::list<Finding>& all() const { return all_; }
  [[nodiscard]] std::string text() const;

 private:
  [[nodiscard]] bool has(const std::string& cause) const;
  const Finding& add_confirmed(const Fuzzer& fuzzer, const std::filesystem::path& input,
                               std::string log);

  std::filesystem::path folder_;
  const Fuzzer* solve_ = nullptr;
  std::list<Finding> all_;
};

}  // namespace friends4::fuzz
