// This file is also compiled with a user's solution, so it uses only the standard library.
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "target.hpp"

static unsigned timeout_seconds = 0;
static volatile bool saw_race = false;

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the runtimes' names.

// Notes a race, so that we abort later. If TSan aborted, libFuzzer could deadlock saving the input.
extern "C" [[gnu::no_sanitize_thread]] void __tsan_on_report(void* /*report*/) { saw_race = true; }

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  for (int index = 1; index < *argc; ++index)
    std::sscanf((*argv)[index], "-timeout=%u", &timeout_seconds);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  // This enforces the timeout exactly. libFuzzer's own timer would let an input run 50% over.
  if (timeout_seconds != 0) alarm(timeout_seconds);
  friends4::fuzz::check_input(bytes);
  if (saw_race) std::abort();
  return 0;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
