// A built fuzz target, and the ways to run it.
#pragma once

#include <span>

#include "core/support/process/process.hpp"
#include "props/solution/source_file.hpp"

namespace friends4::fuzz {

struct Fuzzer {
  std::string name;
  support::Command start;        ///< The program, and any flags of the user's.
  std::filesystem::path seeds;   ///< Never written to. It need not exist.
  std::filesystem::path corpus;  ///< What fuzzing has added.
  bool takes_boards = false;     ///< As board_bytes.hpp reads them.
  /// If it tries a user's solution. An input is then a board as text.
  std::optional<props::SourceFile> solution = {};
  bool takes_large_boards = false;       ///< As large_board.hpp reads them.
  std::vector<std::string> builds = {};  ///< Those that it can run, if it has said.

  /// With our limits and the dictionary, if there is one. The user's flags override all.
  [[nodiscard]] support::Command command(const std::vector<std::string>& arguments) const;
  /// The flag under which no input in these folders is cut short.
  [[nodiscard]] std::string length_flag(const std::vector<std::filesystem::path>& folders) const;

  /// Starts it with no input, and learns whether it takes boards. Throws with the cause, so that a
  /// failure to start is never taken for a finding.
  void probe();

  /// Runs one input in a new process, on every build.
  [[nodiscard]] support::Exit replay(const std::filesystem::path& file) const;

  struct Failure {
    std::size_t index;
    std::string log;
  };
  /// Replays many inputs in each process.
  [[nodiscard]] std::optional<Failure> first_failure(
      std::span<const std::filesystem::path> files) const;
};

/// Sorted, and none if there is no such folder. Folders within it are left out.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);

}  // namespace friends4::fuzz
