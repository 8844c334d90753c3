// friends4 fuzz and its verbs. Each returns the exit status.
#pragma once

#include "core/support/report/outputs.hpp"
#include "fuzz/engine/campaign.hpp"

namespace friends4::fuzz {

struct Options {
  Workspace workspace;  ///< It has only what the flags say, until `open_workspace` completes it.
  Campaign campaign;
  Strings targets;
  std::string since;  ///< A git revision, or empty.
  support::Outputs outputs;
  /// A plug-in whose fuzzers name their builds sets this to return the instruction sets not run.
  std::function<Strings(const Strings&)> builds_besides;
};

/// A plug-in adds options and verbs of its own, and may replace the action `fuzz`.
using Plugin = std::function<void(support::CommandLine& line, Options& options,
                                  support::CommandLine::Action& fuzz)>;

int run_command_line(int argc, char** argv, const Plugin& plugin);

/// Finds the project, and takes from its friends4.json what the flags leave open.
Workspace open_workspace(Workspace flags);

int fuzz_command(const Options& options);
int run_campaign(const Options& options, const Workspace& workspace, std::vector<Fuzzer> fuzzers);
/// Prints the report, writes its files, and returns the exit status.
int conclude(const Options& options, const std::vector<Tally>& tallies,
             const std::vector<Finding>& findings);

int replay_command(const Options& options, const Strings& paths);
int merge_command(const Options& options, const Strings& folders);
int coverage_command(const Options& options, bool seeds_only);
int bisect_command(const Options& options, const std::string& input, const std::string& good,
                   const std::string& bad);
int init_command(const Options& options);

}  // namespace friends4::fuzz
