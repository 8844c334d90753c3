// What must hold of every solver, whatever the model says.
#pragma once

#include <functional>

#include "answers.hpp"

namespace friends4::props {

/// Every law, and then `check_answers`.
std::optional<Violation> check_laws(std::span<const Representation> solvers, const Board& board);

/// What `rc::check` prints, which would otherwise go to stderr.
std::string check_quietly(const std::function<void()>& property);

}  // namespace friends4::props
