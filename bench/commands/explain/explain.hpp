// `bench explain`. time_sampling.cpp and counting.cpp find where each side's time and counts go,
// growth.hpp finds what changed, and report.cpp, json.cpp and page.cpp print it.
#pragma once

#include "bench/commands/options.hpp"
#include "bench/run/callgrind.hpp"
#include "growth.hpp"
#include "source_map.hpp"

namespace friends4::bench {

struct ExplainOptions {
  std::vector<std::string> between;  ///< Two benchmarks of one side.
  bool no_counts = false;
  double count_seconds = 0;        ///< If it is 0, the number of benchmarks sets the limit.
  std::vector<std::string> steps;  ///< Each is NAME=PATTERN.
};

/// Profiles the named benchmarks on one side, or on OLD and NEW, and finds what changed. Missing
/// times or counts, or an interrupt, give a warning. It throws if nothing could be profiled.
Explanation explain(std::vector<Side> sides, std::vector<std::string> names,
                    const Settings& settings, const ExplainOptions& options,
                    const std::vector<NamedStep>& steps = {});

Case case_on_each_side(const std::string& benchmark, const ProcessRunner& runner);
/// Times each benchmark as `compare` does, and then samples its stacks. The counts stay empty.
std::vector<ProfilePair> sample_time(const std::vector<std::string>& names, ProcessRunner& runner,
                                     const Settings& settings, std::vector<std::string>& warnings);
/// Runs as many benchmarks under Callgrind as fit in `seconds`, the most changed in time first.
void add_counts(std::vector<ProfilePair>& pairs, ProcessRunner& runner, double seconds,
                std::vector<std::string>& warnings);
/// Turns Callgrind's counts for `side` into a profile of the user's innermost functions and lines.
CountProfile attribute_counts(const CountedLoop& loop, const Side& side, const Side& other);
/// Returns the mnemonics whose counts changed in a function's hottest lines, the largest first.
std::vector<InstructionChange> changed_instructions(const ProfilePair& pair,
                                                    const std::string& function_key);

/// Returns the name for a reader, with a mark if it is a line that is numbered as in OLD.
std::string marked_name(const Growth& growth);
support::Markup flame_graph(const BenchmarkGrowth& benchmark, Subject subject);
support::Document document_of(const Explanation& explanation);
nlohmann::ordered_json explanation_json(const Explanation& explanation);

int explain_command(const InvestigationOptions& options, const ExplainOptions& explaining);

}  // namespace friends4::bench
