// The one way from cases to observations, for every verb.
#pragma once

#include "bench/run/process_runner.hpp"
#include "settings.hpp"

namespace friends4::bench {

/// Sets the cases' rules and measures them, within the time that it announces. Contenders that a
/// side lacks are dropped. After an interrupt, the cases have what is known by then.
void measure(std::vector<Case>& cases, ProcessRunner& runner, const Settings& settings);

/// The benchmarks that the cases set against a rival, once for each case.
std::vector<std::string> benchmarks_in(const std::vector<Case*>& cases);

/// Throws for a counter that no benchmark of any side has, so that a misspelt one cannot pass.
void require_known_counters(const Sides& sides, Project project, const Settings& settings);

/// The machine, and how the sides that are revisions were built.
Context origin_of(const Sides& sides);

}  // namespace friends4::bench
