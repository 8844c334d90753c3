// Where the fuzzers come from, and where their corpora and findings are kept.
#pragma once

#include "core/project/project.hpp"
#include "fuzzer.hpp"

namespace friends4::fuzz {

struct Workspace {
  Project project;  ///< Its recipe builds the fuzzers.
  FuzzSettings settings;
  Strings flags;              ///< The user's flags for libFuzzer.
  std::string as_typed;       ///< The flags that a further command needs to get these targets.
  bool for_coverage = false;  ///< Builds with counters of lines, in place of the sanitizers.
  std::function<void(Fuzzer&)> adapt = [](Fuzzer&) {};  ///< Lets a plug-in change each fuzzer.

  /// Builds the named fuzzers, or all, sorted by falling weight. Throws on an unknown name.
  [[nodiscard]] std::vector<Fuzzer> fuzzers(const Strings& names = {}) const;
  /// Builds the fuzzers of a revision. The build may leave out those that are not `wanted`.
  [[nodiscard]] std::vector<Fuzzer> fuzzers_at(const std::string& revision,
                                               const Strings& wanted) const;

  /// Returns the folder for corpora and findings.
  [[nodiscard]] fs::path state() const;
  /// Returns a folder within that one, and makes it if necessary.
  fs::path folder(const std::string& name) const;  // NOLINT(modernize-use-nodiscard)
};

/// Returns null if no fuzzer has this name.
const Fuzzer* find_fuzzer(std::span<const Fuzzer> fuzzers, const std::string& name);

}  // namespace friends4::fuzz
