// The libFuzzer target for a user's solution, compiled with it on the user's machine. Each input
// runs in a child, so that it starts with new globals, as at the judge.
#include <sys/mman.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "contest_bytes.hpp"
#include "fresh_case.hpp"
#include "model.hpp"
#include "mutator.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's and
// libFuzzer's names.
extern "C" long friends4_solution(std::vector<std::string>& rows);
extern "C" char __start___sancov_cntrs[], __stop___sancov_cntrs[];

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  using namespace friends4::fuzz;
  Mutator mutator(decode_contest_rows({data, size}), seed, {2, 2, 30, 30});
  return encode_contest_rows(mutator.mutated()).copy(data, most);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // The child's coverage counters come back through shared memory.
  const std::size_t counter_bytes = __stop___sancov_cntrs - __start___sancov_cntrs;
  static void* const counters =
      mmap(nullptr, counter_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

  // Whatever ends this process, even a limit, the file tells which input it was on.
  std::FILE* const latest = std::fopen("latest", "wb");
  std::fwrite(data, 1, size, latest);
  std::fclose(latest);

  const auto early_end = friends4::props::run_fresh_case([&] {
    auto rows = friends4::fuzz::decode_contest_rows({reinterpret_cast<const char*>(data), size});
    const int expected = friends4::model::play(rows).removed;
    if (friends4_solution(rows) != expected) _exit(1);
    std::memcpy(counters, __start___sancov_cntrs, counter_bytes);
  });
  if (early_end) std::abort();
  std::memcpy(__start___sancov_cntrs, counters, counter_bytes);
  return 0;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
