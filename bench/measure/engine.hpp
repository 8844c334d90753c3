// The entry to the measuring engine, which every verb uses to fill its cases with observations.
#pragma once

#include "bench/run/process_runner.hpp"
#include "settings.hpp"

namespace friends4::bench {

/// Sets the cases' rules, announces a time budget, and measures them. It drops any contender whose
/// side lacks the benchmark. After an interrupt, the cases keep what was measured so far.
void measure(std::vector<Case>& cases, ProcessRunner& runner, const Settings& settings);

/// The part of `measure` for exact metrics, in counts.cpp. Each contender gets its count for one
/// iteration as its only observation. Throws CannotCount.
void count_exactly(const std::vector<Case*>& cases, ProcessRunner& runner,
                   const Settings& settings);

/// Throws for a counter that no benchmark of any side has, so that a misspelt one cannot pass.
void require_known_counters(const Sides& sides, Project project, const Settings& settings);

/// Describes the machine, and the compiler and flags of any sides that are revisions.
Context describe_machine_and_sides(const Sides& sides);

}  // namespace friends4::bench
