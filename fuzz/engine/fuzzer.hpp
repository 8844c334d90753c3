// A libFuzzer executable, and the ways to run it.
#pragma once

#include <span>

#include "core/support/process/process.hpp"
#include "libfuzzer_log.hpp"

namespace friends4::fuzz {

namespace fs = std::filesystem;
using Files = std::vector<fs::path>;
using Strings = std::vector<std::string>;

inline constexpr std::string_view unreported_cause = "an end without a report";

/// Returns copies of the input that each lack one chunk: a half, then a quarter, and so on.
Strings with_bytes_cut_out(const std::string& input);
std::string describe_bytes(const std::string& input, const std::string& report);

/// What a target's inputs mean. To the engine they are only bytes, but a plug-in may know more.
struct InputFormat {
  /// Returns smaller inputs to try in place of one that fails, the smallest first.
  std::function<Strings(const std::string&)> simpler = with_bytes_cut_out;
  /// Takes an input and its failure's report. Returns the report, and then the input made readable.
  std::function<std::string(const std::string&, const std::string&)> describe = describe_bytes;
  /// Returns false for a damaged input, which the target must not be given.
  std::function<bool(const std::string&)> is_valid = [](const std::string&) { return true; };
};

struct Fuzzer {
  std::string name;
  support::Command base_command;  ///< The program, and the user's flags, which override ours.
  Strings flags = {};             ///< The target's own flags for libFuzzer.
  Files seeds = {};               ///< Folders of inputs, which are never written to.
  fs::path corpus = {};           ///< The folder of the inputs that fuzzing has added.
  fs::path source_root = {};      ///< As the compiler saw it, and so as stack traces show it.
  std::vector<std::shared_ptr<const void>> temporary_folders = {};  ///< Keeps them from deletion.
  double weight = 1;  ///< The targets share the time in proportion to their weights.

  // The rest is for a plug-in to set.
  std::string title = {};  ///< Replaces the name in reports.
  InputFormat format = {};
  std::size_t default_max_length = 4096;
  bool uses_stored_inputs = true;
  bool has_generated_seeds = false;      ///< Such seeds are used even with --from-nothing.
  std::string target_blamed_first = {};  ///< If it fails on the input too, it gets the finding.
  std::map<std::string, std::string> replay_variables = {};
  /// If this variable is set to a path, the target saves each input there, and forks to run it.
  std::string isolation_variable = {};
  Strings instruction_sets = {};  ///< Those that the target says it runs, such as "AVX2".
  /// An extra check of the corpus, which runs after a search that found nothing.
  std::function<std::optional<Failure>(const Files&)> check_corpus = {};

  [[nodiscard]] const std::string& program() const { return base_command.arguments.front(); }
  /// Returns its command line. Later flags win: ours, `arguments`, the target's, then the user's.
  [[nodiscard]] support::Command command(const Strings& arguments) const;

  /// Throws if the program cannot start or rejects a flag. Later, that would look like a finding.
  void require_it_starts() const;

  /// Runs one input in a new process. Returns nullopt if it passes.
  [[nodiscard]] std::optional<Failure> replay(const fs::path& file) const;
  /// Replays the files, many to a process. After a failure, `on_fail` says whether to go on.
  void replay_all(std::span<const fs::path> files,
                  const std::function<bool(const fs::path&, const Failure&)>& on_fail) const;
  /// Reads the log of a run that failed. Throws if the target reports that it could not fork.
  [[nodiscard]] Failure failure_of(const support::Exit& exit) const;
};

}  // namespace friends4::fuzz
