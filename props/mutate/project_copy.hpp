// A copy of the project, in which one mutant at a time is built and checked.
#pragma once

#include "core/support/files.hpp"
#include "mutants.hpp"

namespace friends4::props {

struct CheckResult {
  enum class Code { changed, unchanged, broken };

  Code code = Code::changed;      ///< Of the library, as it is compiled for this CPU.
  std::string failed_check = {};  ///< The first, or empty if all pass.
};

class ProjectCopy {
 public:
  /// Throws unless the checks pass without any mutant.
  explicit ProjectCopy(const std::filesystem::path& root);

  /// Throws if the machine fails, which says nothing of the mutant.
  CheckResult check_with(const Mutant& mutant);

 private:
  struct Check {
    std::string name;
    std::string preset;
    std::string target;
    std::vector<std::string> arguments;
    support::Seconds usual_time = {};
  };

  static std::vector<Check> all_checks();
  CheckResult run_checks();
  bool builds(const std::string& preset, const std::string& target);
  support::Command command_of(const Check& check, const std::filesystem::path& folder);
  [[nodiscard]] support::Command in_copy(std::vector<std::string> arguments) const;
  [[nodiscard]] std::filesystem::path programs_of(const Check& check) const;
  [[nodiscard]] std::string library_code() const;

  support::ScratchFolder copy_;
  std::vector<Check> checks_ = all_checks();
  std::string original_code_;
};

}  // namespace friends4::props
