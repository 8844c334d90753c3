// A copy of the project, in which one mutant at a time is built and checked.
#pragma once

#include "mutants.hpp"

namespace friends4::props {

/// What a mutant does to the library, as that is compiled for this CPU.
enum class Effect { changes_code, same_code, does_not_compile };

/// Builds a mutant, and sets its `killed_by` if a check fails. Throws if the machine fails.
using MutantTrial = std::function<Effect(Mutant&)>;

/// Copies and builds the project. Throws unless the checks pass without any mutant.
MutantTrial trial_in_copy_of(const std::filesystem::path& root);

}  // namespace friends4::props
