// Where the fuzzers come from, and where their corpora and findings are kept.
#pragma once

#include "core/project/project.hpp"
#include "fuzzer.hpp"

namespace friends4::fuzz {

enum class Instrumentation { sanitizers, coverage };

struct Workspace {
  Project project;  ///< Its recipe is the one for fuzzing.
  FuzzSettings settings;
  std::filesystem::path state;
  std::vector<std::string> flags;  ///< The user's, for libFuzzer.
  std::string as_typed;            ///< The flags that a further command needs to get these targets.
  std::function<void(Fuzzer&)> adapt = [](Fuzzer&) {};

  /// Those named, or all, the weightiest first. Throws BuildFailed, and on a wrong name.
  [[nodiscard]] std::vector<Fuzzer> fuzzers(
      const std::vector<std::string>& names = {},
      Instrumentation instrumentation = Instrumentation::sanitizers) const;
  /// All that a revision has. It may leave out those that are not `wanted`.
  [[nodiscard]] std::vector<Fuzzer> fuzzers_at(
      const std::string& revision, const std::vector<std::string>& wanted,
      Instrumentation instrumentation = Instrumentation::sanitizers) const;

  /// Within the state, and made if need be.
  std::filesystem::path folder(const std::string& name) const;  // NOLINT(modernize-use-nodiscard)
};

/// Null if there is none.
const Fuzzer* find_fuzzer(std::span<const Fuzzer> fuzzers, const std::string& name);

}  // namespace friends4::fuzz
