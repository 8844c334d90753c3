// The builds that a target tries, and how it reports their faults.
#pragma once

#include "props/answers.hpp"
#include "target.hpp"

namespace friends4::fuzz {

/// While fuzzing, an input tries only what it picks. A replay tries all.
bool is_replay();

/// Any number picks one, and the same on every CPU that has it.
const Representation& build_numbered(std::size_t number);
std::vector<Representation> every_build(const Representation& own);

void require(const std::optional<props::Violation>& broken);

/// Tells `friends4 fuzz` what the target takes and which builds it can run, if that has asked.
void describe_on_request(const std::string& inputs);

}  // namespace friends4::fuzz
