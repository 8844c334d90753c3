// The libFuzzer target for a user's solution, compiled with it on the user's machine. With
// FRIENDS4_FRESH set each input runs in a child, so that it starts with new globals, as at the
// judge.
#include <fcntl.h>
#include <sys/mman.h>

#include <iterator>
#include <sstream>

#include "fresh_case.hpp"
#include "model.hpp"
#include "mutator.hpp"

// An input is a row to a line. Only the mutator makes them, but libFuzzer starts with an empty one.
static std::vector<std::string> rows_of(const char* data, std::size_t size) {
  std::istringstream lines(size > 1 ? std::string(data, size) : "AA\nAA");
  return {std::istream_iterator<std::string>(lines), {}};
}

// Whatever ends this process, even a limit, the file tells which input it was on.
static void note_latest_input(std::string input) {
  constexpr std::size_t longest = 1024;
  static const int file = open("latest", O_WRONLY | O_CREAT, 0600);
  input.resize(longest, '\n');
  if (pwrite(file, input.data(), input.size(), 0) < 0) std::abort();
}

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's and
// libFuzzer's names.
extern "C" long friends4_solution(std::vector<std::string>& rows);
extern "C" char __start___sancov_cntrs[], __stop___sancov_cntrs[];

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  std::string text;
  for (const std::string& row :
       friends4::fuzz::Mutator(rows_of(data, size), seed, {2, 2, 30, 30}).mutated())
    text += row + '\n';
  return text.copy(data, most);
}

static void require_right_answer(std::vector<std::string> rows) {
  const int expected = friends4::model::play(rows).removed;
  if (friends4_solution(rows) != expected) std::abort();
}

static void require_right_answer_in_child(const std::vector<std::string>& rows) {
  // The child's coverage counters come back through shared memory.
  const std::size_t counter_bytes = __stop___sancov_cntrs - __start___sancov_cntrs;
  static void* const counters =
      mmap(nullptr, counter_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  const auto early_end = friends4::props::run_fresh_case([&] {
    require_right_answer(rows);
    std::memcpy(counters, __start___sancov_cntrs, counter_bytes);
  });
  if (early_end) std::abort();
  std::memcpy(__start___sancov_cntrs, counters, counter_bytes);
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const bool fresh = std::getenv("FRIENDS4_FRESH") != nullptr;
  note_latest_input(size > 1 ? std::string(data, size) : "AA\nAA");
  fresh ? require_right_answer_in_child(rows_of(data, size))
        : require_right_answer(rows_of(data, size));
  return 0;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
