// `props mutate`: small changes to the library, to show that the checks notice them.
#pragma once

#include "core/support/process/process.hpp"
#include "core/support/report/outputs.hpp"

namespace friends4::props {

struct Mutant {
  std::string file;
  std::size_t line = 0;   ///< From 1.
  std::size_t start = 0;  ///< The line's offset in the file.
  std::string before;     ///< The whole line.
  std::string after;
  std::string killed_by = {};  ///< Empty for a survivor.
  double seconds = 0;
};

/// Returns every mutant of a file. Each swaps one operator, adds 1 to a number or drops a
/// statement. Operators are found by the spaces that clang-format puts around them.
std::vector<Mutant> mutants_of(const std::string& file, const std::string& text);

/// Runs `check`, and returns nullopt if it hangs. A fixed timeout would misfire on a busy machine.
/// So after twice the usual time, `original`, the same check without the mutant, is run twice under
/// the same load. If both runs end before `check` does, it has hung.
std::optional<support::Exit> run_unless_it_hangs(const support::Command& check,
                                                 const support::Command& original,
                                                 support::Seconds usual_time);

struct MutationOptions {
  std::vector<std::string> files;
  std::size_t sample = 0;  ///< If 0, every mutant is tried.
  std::uint64_t seed = 1;
  std::string shard = "1/1";
  support::Outputs outputs;
};

int mutate_command(const MutationOptions& options);

}  // namespace friends4::props
