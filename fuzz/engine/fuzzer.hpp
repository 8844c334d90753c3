// A libFuzzer executable, and the ways to run it.
#pragma once

#include <span>

#include "core/support/process/process.hpp"

namespace friends4::fuzz {

using Files = std::vector<std::filesystem::path>;

/// What an input means. To the engine it is only bytes, and a plug-in may know more.
class InputFormat {
 public:
  virtual ~InputFormat() = default;

  /// Smaller ones to try in its place, the smallest first.
  [[nodiscard]] virtual std::vector<std::string> simpler(const std::string& input) const;
  /// The failure in `log`, and then the input.
  [[nodiscard]] virtual std::string describe(const std::string& input, std::string_view log) const;
  /// False for a damaged file, which the target must not be given.
  [[nodiscard]] virtual bool is_valid(const std::string& /*input*/) const { return true; }
};

struct Fuzzer {
  std::string name;
  support::Command start;               ///< The program, and the user's flags, which override all.
  std::vector<std::string> flags = {};  ///< The target's own.
  Files seeds = {};                     ///< Folders, which are never written to.
  std::filesystem::path corpus = {};    ///< What fuzzing has added.
  std::filesystem::path sources = {};   ///< The root of the tree, as the compiler was told it.
  std::vector<std::shared_ptr<const void>> folders = {};  ///< Temporary ones, which it keeps.
  double weight = 1;                                      ///< Its share of the time.

  // For a plug-in to set.
  std::string title = {};  ///< For reports, if not its name.
  std::shared_ptr<const InputFormat> format = std::make_shared<InputFormat>();
  std::size_t usual_length = 4096;
  bool uses_stored_inputs = true;
  bool has_generated_seeds = false;  ///< Then it always gets them, or a part if time is short.
  std::string first_judge = {};  ///< A target that takes its inputs, and whose findings they are.
  std::map<std::string, std::string> replay_variables = {};
  /// If it is set to a path, the target runs each input in a new process, and notes the input
  /// there.
  std::string isolation_variable = {};
  std::vector<std::string> builds = {};  ///< The instruction sets that it runs, if it has said.
  /// A further check of a corpus on which it passes. Gives a report, or nothing.
  std::function<std::optional<std::string>(const Files&)> check_corpus = {};

  [[nodiscard]] const std::string& program() const { return start.arguments.front(); }
  [[nodiscard]] support::Command command(const std::vector<std::string>& arguments) const;
  [[nodiscard]] Files seed_files() const;

  /// Starts it with no input. Throws with the cause, so that a failure to start is never taken for
  /// a finding.
  void probe() const;

  /// Runs one input in a new process.
  [[nodiscard]] support::Exit replay(const std::filesystem::path& file) const;

  struct Failure {
    std::size_t index;
    std::string log;
  };
  /// Replays many inputs in each process.
  [[nodiscard]] std::optional<Failure> first_failure(
      std::span<const std::filesystem::path> files) const;
};

/// Sorted, and none if there is no such folder. Hidden files are left out.
Files files_in(const std::filesystem::path& folder);

/// The flag under which none of these inputs is cut short.
std::string length_flag(const Files& inputs);

}  // namespace friends4::fuzz
