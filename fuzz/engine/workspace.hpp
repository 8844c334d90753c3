// Where the fuzzers come from, and where their corpora and findings are kept.
#pragma once

#include "core/project/project.hpp"
#include "fuzzer.hpp"

namespace friends4::fuzz {

struct Workspace {
  Project project;  ///< Its recipe builds the fuzzers.
  FuzzSettings settings;
  Strings libfuzzer_flags;    ///< The user's, from after "--".
  std::string target_flags;   ///< Such as " --prebuilt out", to repeat in commands that we suggest.
  bool for_coverage = false;  ///< Builds with counters of lines, in place of the sanitizers.
  std::function<void(Fuzzer&)> adapt = [](Fuzzer&) {};  ///< Lets a plug-in change each fuzzer.

  /// Builds the working tree's fuzzers: those named, or else all. Throws on an unknown name.
  [[nodiscard]] std::vector<Fuzzer> build_fuzzers(const Strings& names = {}) const;
  /// Builds a revision's fuzzers, applies the user's settings, and sorts them by falling weight.
  /// Unless `wanted` is empty, the build may leave out all others.
  [[nodiscard]] std::vector<Fuzzer> build_fuzzers_at(const std::string& revision,
                                                     const Strings& wanted) const;

  [[nodiscard]] fs::path state_folder() const;  ///< Holds corpora and findings, by default .fuzz.
  fs::path make_folder(const std::string& within_state) const;  // NOLINT(modernize-use-nodiscard)
};

const Fuzzer* find_fuzzer(std::span<const Fuzzer> fuzzers, const std::string& name);

}  // namespace friends4::fuzz
