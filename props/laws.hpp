// What must hold of every solver, whatever the model says. RapidCheck and a fuzzer both test it.
#pragma once

#include "answers.hpp"

namespace friends4::props {

std::vector<std::string> law_names();

/// Checks every law, and the answers against the model. Unless `cases` is empty, it counts for each
/// law the trials that were not discarded.
std::optional<Violation> check_laws(std::span<const Representation> solvers, const Board& board,
                                    std::span<long> cases = {});

/// Checks only the law that `draw` picks, since a fuzzer gains more from many short runs.
std::optional<Violation> check_one_law(std::size_t draw, const Representation& solver,
                                       const Board& board);

}  // namespace friends4::props
