// It needs only the standard library, since it is also compiled with a user's solution.
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "target.hpp"

namespace {

unsigned timeout_seconds = 0;
volatile bool saw_race = false;

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the runtimes' names.

// If ThreadSanitizer ended the process itself, libFuzzer could deadlock as it saves the input.
extern "C" [[gnu::no_sanitize_thread]] void __tsan_on_report(void* /*report*/) { saw_race = true; }

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  for (int index = 1; index < *argc; ++index)
    std::sscanf((*argv)[index], "-timeout=%u", &timeout_seconds);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  // libFuzzer's own alarm rings twice in each timeout, so an input could take half as long again.
  if (timeout_seconds != 0) alarm(timeout_seconds);
  friends4::fuzz::check_input(bytes);
  if (saw_race) std::abort();
  return 0;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
