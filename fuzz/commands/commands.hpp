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
  /// Given the instruction sets that the targets ran, returns the others. A plug-in sets this.
  std::function<Strings(const Strings&)> unchecked_sets;
};

/// A plug-in adds options and verbs of its own, and may replace the action `fuzz`.
using Plugin = std::function<void(support::CommandLine& line, Options& options,
                                  support::CommandLine::Action& fuzz)>;

int run_command_line(int argc, char** argv, const Plugin& plugin);

/// Finds the project, and takes from its friends4.json each setting that no flag has given.
Workspace open_workspace(Workspace workspace);

int fuzz_command(const Options& options);
/// Fuzzes each target in turn for its share of the time, and publishes the report.
int run_campaign(const Options& options, const Workspace& workspace, std::vector<Fuzzer> fuzzers);
int publish_campaign(const Options& options, const std::vector<TargetResult>& results,
                     const std::vector<Finding>& findings);

int replay_command(const Options& options, const Strings& paths);
int merge_command(const Options& options, const Strings& folders);
/// Builds the targets for coverage, runs their stored inputs, and reports llvm-cov's counts.
int coverage_command(const Options& options, bool seeds_only);
int bisect_command(const Options& options, const std::string& input, const std::string& good,
                   const std::string& bad);
/// Finds the harnesses and a way to build them, checks that it works, and writes friends4.json.
int init_command(const Options& options);

}  // namespace friends4::fuzz
