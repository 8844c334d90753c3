// `bench explain`. time_sampling.cpp and attribution.cpp say where each side's time and counts go,
// time_growth.cpp and growth.cpp find what grew, and report.cpp and page.cpp print it.
#pragma once

#include "bench/regress/compare/command.hpp"
#include "bench/regress/sample/callgrind.hpp"
#include "growth.hpp"
#include "source_map.hpp"

namespace friends4::bench {

/// Of the benchmarks that both sides have. It goes on with time or counts alone where it must.
Explanation explain(const Side& old_side, const Side& new_side, std::vector<std::string> names,
                    const Settings& settings);

/// One for each name, without counts.
std::vector<ProfilePair> sample_time(Side old_side, Side new_side,
                                     const std::vector<std::string>& names,
                                     const Settings& settings, std::vector<std::string>& warnings);
Profile attribute_counts(const CountedLoop& loop, const Side& side, const Side& other);
std::vector<InstructionChange> changed_instructions(const ProfilePair& pair,
                                                    const std::string& function);

support::Markup time_figures(const BenchmarkGrowth& benchmark);
support::Document document_of(const Explanation& explanation);
nlohmann::ordered_json explanation_json(const Explanation& explanation);

int explain_command(const InvestigationOptions& options);

}  // namespace friends4::bench
