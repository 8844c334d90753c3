// The inputs that one search works on. They are a private copy, since libFuzzer deletes files,
// gives up if one vanishes, and stops at the first that fails.
#pragma once

#include <set>

#include "core/support/files.hpp"
#include "fuzzer.hpp"

namespace friends4::fuzz {

class WorkingCorpus {
 public:
  /// Unless it `uses_stored` inputs, it starts with none, and saves none.
  WorkingCorpus(const Fuzzer& fuzzer, bool uses_stored);

  /// The limit on length, and the folders.
  [[nodiscard]] std::vector<std::string> arguments() const;
  /// The stored inputs that are over that limit. The search has only the start of such a seed.
  [[nodiscard]] const Files& too_long() const { return too_long_; }
  [[nodiscard]] const Files& damaged() const { return damaged_; }
  [[nodiscard]] std::size_t size() const;

  /// Takes this input out of the search, and leaves it in the stored corpus.
  void set_aside(const std::string& input);
  [[nodiscard]] bool can_thin_out() const { return !saved_.empty() || has_spare_seeds_; }
  /// Likewise for all but a random eighth of the stored corpus, and once of generated seeds.
  void thin_out();
  /// Stores what is new, and removes what libFuzzer has replaced by something shorter.
  void save();

 private:
  std::filesystem::path stored_;  // Empty if nothing is to be saved.
  support::ScratchFolder scratch_;
  std::size_t longest_;
  std::set<std::filesystem::path> saved_;  // By name, those that both corpora have had.
  bool has_spare_seeds_;
  Files too_long_;
  Files damaged_;
};

/// Nothing if it has gone, as another run on the same corpus may have made it do.
std::optional<std::string> read_if_there(const std::filesystem::path& file);

}  // namespace friends4::fuzz
