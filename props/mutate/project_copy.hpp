// A copy of the project, in which one mutant at a time is built and checked.
#pragma once

#include "mutants.hpp"

namespace friends4::props {

/// What a mutant does to the library's object code, as compiled for this CPU.
enum class Effect { changes_code, same_code, does_not_compile };

/// Builds a mutant, and sets its `killed_by` if a check fails. Throws if the machine fails.
using MutantTrial = std::function<Effect(Mutant&)>;

/// Builds a copy of the project for the trials to use. Throws if a check fails with no mutant.
MutantTrial prepare_mutant_trials(const std::filesystem::path& root);

}  // namespace friends4::props
