// `bench explain`. time_sampling.cpp and counting.cpp say where each side's time and counts go,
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
  double count_seconds = 0;        ///< 0 leaves the bound to the number of benchmarks.
  std::vector<std::string> steps;  ///< As typed.
};

/// Of the benchmarks that all the sides have: one side, or OLD and NEW. It goes on with time or
/// counts alone where it must, and after an interrupt with what is known.
Explanation explain(std::vector<Side> sides, std::vector<std::string> names,
                    const Settings& settings, const ExplainOptions& options,
                    const std::vector<NamedStep>& steps = {});

/// One for each case, without counts. Its two contenders are OLD and NEW, or it has only one.
std::vector<ProfilePair> sample_time(std::vector<Case>& cases, ProcessRunner& runner,
                                     const Settings& settings, std::vector<std::string>& warnings);
/// To as many as fit in `seconds`, those whose time changed most first.
void add_counts(std::vector<ProfilePair>& pairs, ProcessRunner& runner, double seconds,
                std::vector<std::string>& warnings);
Profile attribute_counts(const CountedLoop& loop, const Side& side, const Side& other);
std::vector<InstructionChange> changed_instructions(const ProfilePair& pair,
                                                    const std::string& function);

/// A sample counts for the innermost of its functions that a step names.
std::vector<std::pair<std::string, double>> time_by_step(const TimeProfile& profile,
                                                         const std::vector<NamedStep>& steps);

support::Markup time_figures(const BenchmarkGrowth& benchmark, Subject subject);
support::Document document_of(const Explanation& explanation);
nlohmann::ordered_json explanation_json(const Explanation& explanation);

int explain_command(const InvestigationOptions& options, const ExplainOptions& explaining);

}  // namespace friends4::bench
