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

/// Explains the named benchmarks that all the sides have. There is one side, or OLD and NEW. It
/// makes do with times or counts alone if it must, and after an interrupt with what is known.
Explanation explain(std::vector<Side> sides, std::vector<std::string> names,
                    const Settings& settings, const ExplainOptions& options,
                    const std::vector<NamedStep>& steps = {});

/// Returns a case in which each of the runner's sides runs the benchmark.
Case case_on_each_side(const std::string& benchmark, const ProcessRunner& runner);
/// Returns the profiles of each benchmark, with times and without counts.
std::vector<ProfilePair> sample_time(const std::vector<std::string>& names, ProcessRunner& runner,
                                     const Settings& settings, std::vector<std::string>& warnings);
/// Counts as many benchmarks as fit in `seconds`, starting with those whose time changed most.
void add_counts(std::vector<ProfilePair>& pairs, ProcessRunner& runner, double seconds,
                std::vector<std::string>& warnings);
CountProfile attribute_counts(const CountedLoop& loop, const Side& side, const Side& other);
/// Compares the hottest lines of the function with this key. The largest change comes first.
std::vector<InstructionChange> changed_instructions(const ProfilePair& pair,
                                                    const std::string& function);

support::Markup flame_graph(const BenchmarkGrowth& benchmark, Subject subject);
support::Document document_of(const Explanation& explanation);
nlohmann::ordered_json explanation_json(const Explanation& explanation);

int explain_command(const InvestigationOptions& options, const ExplainOptions& explaining);

}  // namespace friends4::bench
