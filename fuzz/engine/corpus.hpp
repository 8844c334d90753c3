// Stored inputs: how they are found, and the copy of them that a search works on.
#pragma once

#include <set>

#include "core/support/files.hpp"
#include "fuzzer.hpp"

namespace friends4::fuzz {

/// A private copy of the seeds and the stored corpus. libFuzzer needs a copy, because it deletes
/// files, gives up if a file vanishes, and stops at the first input that fails.
class WorkingCorpus {
 public:
  /// If `uses_stored` is false, only generated seeds are copied, and `save` does nothing.
  WorkingCorpus(const Fuzzer& fuzzer, bool uses_stored);

  /// Returns libFuzzer's arguments: the limit on length, and the folders.
  [[nodiscard]] Strings arguments() const;
  [[nodiscard]] long size() const;

  /// Takes this input out of the search, and leaves it in the stored corpus.
  void set_aside(const std::string& input);
  [[nodiscard]] bool can_thin_out() const {
    return !stored_names_.empty() || (has_generated_seeds_ && !was_thinned_);
  }
  /// Sets aside a random 7/8 of the stored inputs and of generated seeds, to save time.
  void thin_out();
  /// Updates the stored corpus: adds new inputs, and removes those that libFuzzer has shortened.
  void save();

  Files too_long;  ///< Inputs over the length limit. Seeds are truncated, and others left out.
  Files damaged;   ///< Inputs that the target's format rejects, which are left out.

 private:
  fs::path stored_folder_;  // Empty if nothing is to be saved.
  support::ScratchFolder scratch_;
  std::size_t max_length_;
  std::set<fs::path> stored_names_;  // The files that are both here and in the stored corpus.
  bool has_generated_seeds_;
  bool was_thinned_ = false;
};

/// Lists files recursively, except hidden and half-written ones. A missing folder counts as empty.
Files files_in(const Files& folders);
inline Files files_in(const fs::path& folder) { return files_in(Files{folder}); }

/// Returns nullopt if the file is gone, since another run on the same corpus may have removed it.
std::optional<std::string> read_if_there(const fs::path& file);

std::string max_len_flag_for(const Files& inputs);  ///< With it, no input is cut short.

}  // namespace friends4::fuzz
