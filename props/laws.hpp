// What must hold of every solver, whatever the model says. RapidCheck and a fuzzer both test it.
#pragma once

#include "answers.hpp"

namespace friends4::props {

std::vector<std::string> law_names();

/// Checks every law on each solver, and the answers against the model. Unless `passes_per_law` is
/// empty, each trial that passes is counted there. One that RC_PRE discards is not.
std::optional<Violation> check_laws(std::span<const Representation> solvers, const Board& board,
                                    std::span<long> passes_per_law = {});

/// Checks one law, chosen by the random number `draw`. A fuzzer gains more from many short runs.
std::optional<Violation> check_one_law(std::size_t draw, const Representation& solver,
                                       const Board& board);

}  // namespace friends4::props
