// What must hold of every solver, whatever the model says. RapidCheck and the fuzzer both search
// it.
#pragma once

#include "answers.hpp"

namespace friends4::props {

std::vector<std::string> law_names();

/// Every law, and then `check_answers`. Unless `cases` is empty, it counts for each law the trials
/// that it did not discard.
std::optional<Violation> check_laws(std::span<const Representation> solvers, const Board& board,
                                    std::span<long> cases = {});

/// The one that `draw` picks, and no model. That is for a fuzzer, which gains more from many runs.
std::optional<Violation> check_one_law(std::size_t draw, const Representation& solver,
                                       const Board& board);

}  // namespace friends4::props
