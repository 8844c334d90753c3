// `bench bisect`: command.cpp measures, judgement.hpp decides, and report.cpp prints.
#pragma once

#include "bench/commands/compare/compare.hpp"
#include "bench/commands/explain/explain.hpp"
#include "core/project/git.hpp"

namespace friends4::bench {

/// Each part is there only if the search has got that far.
struct Bisection {
  Verdict wanted;
  Comparison whole;  ///< From GOOD to BAD.
  std::optional<Change> followed = {};
  std::vector<Commit> suspects = {};  ///< One, unless some could not be judged.
  std::vector<Commit> merges = {};    ///< That brought them in, the outermost first.
  std::optional<Change> step = {};    ///< Over the suspects alone.
  std::optional<Explanation> explanation = {};
};

/// "+5.5% (+4.8% to +6.6%)", or why it was not measured.
std::string measured_text(const Change& change);
void publish(const Bisection& bisection, const InvestigationOptions& options);

/// It follows a benchmark with the `wanted` verdict, slower or faster.
int bisect_command(const InvestigationOptions& options, Verdict wanted,
                   const ExplainOptions& explaining);

}  // namespace friends4::bench
