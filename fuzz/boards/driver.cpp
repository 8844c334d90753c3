// The fuzz target for a user's solution, compiled with it on the user's machine. If FRIENDS4_FRESH
// is set, each input runs in a child, so that it starts with new globals, as at the judge.
#include <fcntl.h>
#include <sys/mman.h>

#include <iterator>
#include <sstream>

#include "fresh_case.hpp"
#include "model.hpp"
#include "mutator.hpp"
#include "target.hpp"

using Rows = std::vector<std::string>;

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's,
// libFuzzer's and the sanitizers' names.
extern "C" long friends4_solution(Rows& rows);
extern "C" char __start___sancov_cntrs[], __stop___sancov_cntrs[];
extern "C" void __sanitizer_set_report_fd(void* descriptor);

namespace {

// libFuzzer closes stderr to hide what the solution prints, so reports go to a copy made earlier.
const long report_descriptor = dup(STDERR_FILENO);

// The solution's coverage is much the same for any size and any number of rounds. These extra
// counters make libFuzzer keep a board of each size, and one for each number of rounds.
struct alignas(8) {
  char sizes[31][31];
  char rounds[30 * 30 / 4 + 1];
} extra_coverage __attribute__((used, section("__libfuzzer_extra_counters")));

// An input has a row on each line. libFuzzer starts with one too short, which stands for 2x2.
std::string_view board_text(std::string_view bytes) { return bytes.size() > 1 ? bytes : "AA\nAA"; }

Rows rows_of(std::string_view bytes) {
  std::istringstream lines{std::string(board_text(bytes))};
  return {std::istream_iterator<std::string>(lines), {}};
}

// Saves the input before it runs, in case this process is killed. The padding erases the last one.
void save_input(const char* path, std::string_view bytes) {
  static const int file = open(path, O_WRONLY | O_CREAT, 0600);
  std::string padded(bytes);
  padded.resize(1024, '\n');
  if (pwrite(file, padded.data(), padded.size(), 0) < 0) std::abort();
}

void abort_if_wrong(Rows rows, int expected) {
  if (friends4_solution(rows) == expected) return;
  dprintf(static_cast<int>(report_descriptor), "FAILED: a wrong answer\n");
  std::abort();
}

// Checks the answer in a child, whose coverage comes back in shared memory to guide libFuzzer.
void abort_if_wrong_in_child(const Rows& rows, int expected) {
  const std::size_t counter_bytes = __stop___sancov_cntrs - __start___sancov_cntrs;
  static void* const counters =
      mmap(nullptr, counter_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  const auto early_end = friends4::props::run_fresh_case([&] {
    // In a child the sanitizers would otherwise report to a file of their own.
    __sanitizer_set_report_fd(reinterpret_cast<void*>(report_descriptor));  // NOLINT(*-int-to-ptr)
    abort_if_wrong(rows, expected);
    std::memcpy(counters, __start___sancov_cntrs, counter_bytes);
  });
  if (early_end) std::abort();
  std::memcpy(__start___sancov_cntrs, counters, counter_bytes);
}

}  // namespace

void friends4::fuzz::check_input(std::string_view bytes) {
  static const char* const fresh_mode_file = std::getenv("FRIENDS4_FRESH");
  const Rows rows = rows_of(bytes);
  const model::Game expected = model::play(rows);
  extra_coverage.sizes[rows.size()][rows[0].size()] = 1;
  extra_coverage.rounds[expected.rounds] = 1;
  if (fresh_mode_file == nullptr) return abort_if_wrong(rows, expected.removed);
  save_input(fresh_mode_file, board_text(bytes));
  abort_if_wrong_in_child(rows, expected.removed);
}

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  const friends4::fuzz::Bounds contest{
      .least_rows = 2, .least_columns = 2, .most_rows = 30, .most_columns = 30, .usual_area = 100};
  std::string text;
  for (const std::string& row :
       friends4::fuzz::Mutator(rows_of({data, size}), seed, contest).mutated())
    text += row + '\n';
  return text.copy(data, most);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
