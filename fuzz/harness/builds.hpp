// The builds that a target tries, and how it reports their faults.
#pragma once

#include "props/answers.hpp"
#include "target.hpp"

namespace friends4::fuzz {

/// While fuzzing, an input is tried only on the build that it picks. A replay tries all builds.
bool is_replay();

/// Any number picks a build, and picks the same one on every CPU that can run it.
const Representation& build_numbered(std::size_t number);
std::vector<Representation> every_build(const Representation& own);

/// Fails the input if there is a violation.
void require(const std::optional<props::Violation>& broken);

/// Tells `friends4 fuzz` what the target takes and which builds it can run, if that has asked.
void describe_on_request(const std::string& inputs);

}  // namespace friends4::fuzz
