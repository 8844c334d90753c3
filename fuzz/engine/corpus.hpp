// Stored inputs: how they are found, and the copy of them that a search works on.
#pragma once

#include <set>

#include "core/support/files.hpp"
#include "fuzzer.hpp"

namespace friends4::fuzz {

/// A private copy of the seeds and the corpus. libFuzzer needs one, because it deletes files, gives
/// up if one vanishes, and stops at the first that fails.
class WorkingCorpus {
 public:
  /// Without `uses_stored`, it starts with no stored input, and saves none.
  WorkingCorpus(const Fuzzer& fuzzer, bool uses_stored);

  /// Returns libFuzzer's arguments: the limit on length, and the folders.
  [[nodiscard]] Strings arguments() const;
  [[nodiscard]] std::size_t size() const;

  /// Takes this input out of the search, and leaves it in the stored corpus.
  void set_aside(const std::string& input);
  [[nodiscard]] bool can_thin_out() const { return !saved_.empty() || has_spare_seeds_; }
  /// Sets aside all but a random eighth of the corpus. Generated seeds are thinned out only once.
  void thin_out();
  /// Stores the new inputs, and removes those that libFuzzer has replaced with shorter ones.
  void save();

  Files too_long;  ///< The inputs over the limit on length. The search gets a long seed's start.
  Files damaged;   ///< The inputs that the format refuses.

 private:
  fs::path stored_;  // Empty if nothing is to be saved.
  support::ScratchFolder scratch_;
  std::size_t longest_;
  std::set<fs::path> saved_;  // The names of the files that are both here and in the stored corpus.
  bool has_spare_seeds_;
};

/// Lists the files under these folders, except hidden ones. A missing folder has none.
Files files_in(const Files& folders);
inline Files files_in(const fs::path& folder) { return files_in(Files{folder}); }

/// Returns nullopt if the file is gone, since another run on the same corpus may have removed it.
std::optional<std::string> read_if_there(const fs::path& file);

/// Returns the -max_len flag under which none of these inputs is cut short.
std::string length_flag(const Files& inputs);

}  // namespace friends4::fuzz
