#pragma once

#include "props/answers.hpp"
#include "target.hpp"

namespace friends4::fuzz {

/// Returns whether this is a replay, which tries all builds. Fuzzing tries one for each input.
bool is_replay();

/// Maps any number to a build: the same build on every CPU that can run it.
const Representation& build_numbered(std::size_t number);
/// Returns all builds, with `picked` first, so that a replay reports the fault that fuzzing met.
std::vector<Representation> every_build(const Representation& picked);

void fail_if_broken(const std::optional<props::Violation>& broken);

/// If `friends4 fuzz` has asked, prints what `inputs` the target takes, and its instruction sets.
void describe_target_if_asked(const std::string& inputs);

}  // namespace friends4::fuzz
