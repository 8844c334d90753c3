// Each target defines `check_input`. One body serves libFuzzer and the replay of its corpus.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

namespace friends4::fuzz {

void check_input(std::string_view bytes);

/// Findings are grouped by the reason up to its first colon. Put details that vary after a colon.
[[noreturn]] inline void fail(const std::string& reason) {
  std::fprintf(stderr, "FAILED: %s\n", reason.c_str());
  std::abort();
}

}  // namespace friends4::fuzz
