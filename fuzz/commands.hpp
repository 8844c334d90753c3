// friends4 fuzz and its verbs. Each returns the exit status.
#pragma once

#include "fuzz/campaign/campaign.hpp"
#include "fuzz/engine/workspace.hpp"

namespace friends4::fuzz {

int fuzz_command(const Workspace& workspace, const std::vector<std::string>& targets,
                 const Campaign& campaign);

/// A user's C++ solution against the model. It needs no checkout.
int fuzz_solution_command(const Workspace& workspace, props::SourceFile source,
                          const Campaign& campaign);

struct SlowestOptions {
  std::string name;  ///< Of a representation, unless there is a solution.
  std::string solution;
  std::string size = "30x30";
  double seconds = 60;
  std::string out = "slowest.txt";
};

int slowest_command(const SlowestOptions& options,
                    const std::vector<std::string>& solution_arguments);

int replay_command(const Workspace& workspace, const std::vector<std::string>& paths);
int merge_command(const Workspace& workspace, const std::vector<std::string>& folders);

struct CoverageOptions {
  bool seeds_only = false;
  std::string since;  ///< A git revision, or empty.
};

int coverage_command(const Workspace& workspace, const CoverageOptions& options,
                     const support::Outputs& outputs);

}  // namespace friends4::fuzz
