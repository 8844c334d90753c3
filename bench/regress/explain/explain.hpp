// `bench explain`: profiler.cpp measures, attribution.cpp and growth.cpp decide, report.cpp prints.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "bench/regress/compare/command.hpp"
#include "growth.hpp"

namespace friends4::bench {

/// Throws, naming the package, if Valgrind or binutils is missing.
void require_profiler();

/// Of the benchmarks that both sides have. `timeout` is the seconds that a native run may take.
Explanation explain(const Side& old_side, const Side& new_side,
                    const std::vector<std::string>& names, double timeout);

Profile attribute(const std::vector<Site>& sites, const Side& side, double iterations);

std::vector<InstructionChange> changed_instructions(const ProfilePair& pair,
                                                    const std::string& function);

std::string explanation_text(const Explanation& explanation, bool markdown = false);
nlohmann::ordered_json explanation_json(const Explanation& explanation);

int explain_command(const InvestigationOptions& options);

}  // namespace friends4::bench
