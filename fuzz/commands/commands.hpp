// friends4 fuzz and its verbs. Each returns the exit status.
#pragma once

#include "core/support/report/outputs.hpp"
#include "fuzz/engine/campaign.hpp"

namespace friends4::fuzz {

struct Options {
  Workspace workspace;  ///< As the flags give it.
  Campaign campaign;
  std::vector<std::string> targets;
  std::string since;  ///< A git revision, or empty.
  std::string sarif;
  support::Outputs outputs;
  /// For a plug-in: the instruction sets that exist besides those that were run.
  std::function<std::vector<std::string>(const std::vector<std::string>&)> builds_besides =
      [](const std::vector<std::string>&) { return std::vector<std::string>(); };
};

/// Adds options and verbs of its own. It may put another action in the place of `fuzz`.
using Plugin = std::function<void(support::CommandLine& line, Options& options,
                                  support::CommandLine::Action& fuzz)>;

int run_command_line(int argc, char** argv, const Plugin& plugin);

/// Finds the project, and takes from its friends4.json what the flags leave open.
Workspace open_workspace(Workspace flags);

int fuzz_command(const Options& options);
int run_campaign(const Options& options, const Workspace& workspace, std::vector<Fuzzer> fuzzers);
/// Prints the report, writes its files, and gives the exit status.
int conclude(const Options& options, const std::vector<Tally>& tallies,
             const std::list<Finding>& findings);

int replay_command(const Options& options, const std::vector<std::string>& paths);
int merge_command(const Options& options, const std::vector<std::string>& folders);
int coverage_command(const Options& options, bool seeds_only);
int bisect_command(const Options& options, const std::string& input, const std::string& good,
                   const std::string& bad);
int init_command(const Options& options);

}  // namespace friends4::fuzz
