// A libFuzzer executable, and the ways to run it.
#pragma once

#include <span>

#include "core/support/process/process.hpp"
#include "libfuzzer_log.hpp"

namespace friends4::fuzz {

namespace fs = std::filesystem;
using Files = std::vector<fs::path>;
using Strings = std::vector<std::string>;

/// Stands for the cause of a failure whose log has no message.
inline constexpr std::string_view unreported_cause = "an end without a report";

Strings with_bytes_cut_out(const std::string& input);
std::string describe_bytes(const std::string& input, const std::string& report);

/// What a target's inputs mean. To the engine they are only bytes, but a plug-in may know more.
struct InputFormat {
  /// Returns smaller inputs to try in place of one that fails, the smallest first.
  std::function<Strings(const std::string&)> simpler = with_bytes_cut_out;
  /// Returns the report of a failure, followed by the input in a readable form.
  std::function<std::string(const std::string&, const std::string&)> describe = describe_bytes;
  /// Returns false for a damaged input, which the target must not be given.
  std::function<bool(const std::string&)> is_valid = [](const std::string&) { return true; };
};

struct Fuzzer {
  std::string name;
  support::Command start;  ///< The program, and the user's flags, which override all others.
  Strings flags = {};      ///< The target's own flags for libFuzzer.
  Files seeds = {};        ///< Folders of inputs, which are never written to.
  fs::path corpus = {};    ///< The folder of the inputs that fuzzing has added.
  fs::path sources = {};   ///< The root of the tree, as the compiler saw it.
  std::vector<std::shared_ptr<const void>> folders = {};  ///< Keeps its temporary folders alive.
  double weight = 1;                                      ///< Sets its share of the time.

  // The rest is for a plug-in to set.
  std::string title = {};  ///< Replaces the name in reports.
  InputFormat format = {};
  std::size_t usual_length = 4096;
  bool uses_stored_inputs = true;
  bool has_generated_seeds = false;  ///< They are used even with --from-nothing.
  std::string first_judge = {};      ///< If this target fails on an input too, it gets the finding.
  std::map<std::string, std::string> replay_variables = {};
  /// If this variable holds a path, the target saves each input there and runs it in a new process.
  std::string isolation_variable = {};
  Strings builds = {};  ///< The instruction sets that it runs, if it has named any.
  /// Checks the corpus in some further way, after a search that found nothing.
  std::function<std::optional<Failure>(const Files&)> check_corpus = {};

  [[nodiscard]] const std::string& program() const { return start.arguments.front(); }
  [[nodiscard]] support::Command command(const Strings& arguments) const;

  /// Throws unless it starts without any input, so that a failure to start is never a finding.
  void probe() const;

  /// Runs one input in a new process. Returns nullopt if it passes.
  [[nodiscard]] std::optional<Failure> replay(const fs::path& file) const;
  /// Replays many inputs in each process, and reports each failure until `go_on` returns false.
  void replay_all(std::span<const fs::path> files,
                  const std::function<bool(const fs::path&, const Failure&)>& go_on) const;
  /// Reads the log of a run that failed. Throws if the target says that the machine is at fault.
  [[nodiscard]] Failure failure_of(const support::Exit& exit) const;
};

}  // namespace friends4::fuzz
