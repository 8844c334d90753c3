// `bench bisect`: command.cpp measures, judgement.hpp decides, and report.cpp prints.
#pragma once

#include "bench/commands/compare/compare.hpp"
#include "bench/commands/explain/explain.hpp"
#include "core/project/git.hpp"

namespace friends4::bench {

/// The result of a search. A member is filled in only if the search got that far.
struct Bisection {
  Verdict wanted;                       ///< It is slower, or with --faster it is faster.
  Comparison whole;                     ///< It compares GOOD with BAD.
  std::optional<Change> followed = {};  ///< The row of `whole` whose benchmark is bisected.
  std::vector<Commit> suspects = {};    ///< The culprit, or the commits that may be it.
  std::vector<Commit> merges = {};      ///< The merges that brought them in, the outermost first.
  std::optional<Change> step = {};      ///< The change that the suspects alone make.
  std::optional<Explanation> explanation = {};
};

/// Returns a text such as "+5.5% (+4.8% to +6.6%)", or why the change was not measured.
std::string measured_text(const Change& change);
void publish(const Bisection& bisection, const InvestigationOptions& options);

/// Searches for the commit that gave a benchmark the `wanted` verdict, which is slower or faster.
int bisect_command(const InvestigationOptions& options, Verdict wanted,
                   const ExplainOptions& explaining);

}  // namespace friends4::bench
