// The library agrees with the model on boards up to its limits.
#include "fuzz/boards/large_board.hpp"
#include "fuzz/harness/builds.hpp"

namespace friends4::fuzz {

[[gnu::constructor]] static void describe() { describe_target_if_asked("large boards"); }

// Limits area times rounds, since the model reads every cell in each round.
constexpr std::size_t most_cells_in_all_rounds = 1 << 21;

void check_input(std::string_view bytes) {
  const std::optional<LargeBoard> large = read_large_board(bytes);
  if (!large) return;
  const Board board = large->board();
  const std::size_t area = board.size().area();
  const Representation& picked = build_numbered(large->solver);
  const bool is_huge = area >= most_cells_in_all_rounds;
  const auto builds = is_replay() && !is_huge ? every_build(picked) : std::vector{picked};
  const int rounds = 1 + static_cast<int>(most_cells_in_all_rounds / area);
  fail_if_broken(props::check_answers(builds, board, rounds));

  // `check_interface` plays to the end, so it gets only boards that end soon, and 1 in 4 of those.
  const bool is_long_cascade = large->workload == "deep" && area >= 1 << 16;
  const bool ends_soon = large->workload == "random-1" || (!is_huge && !is_long_cascade);
  if (ends_soon && large->seed % 4 == 0) fail_if_broken(props::check_interface(board));
}

// Ignores the old input and draws a new board, since coverage cannot guide towards a size. It draws
// again if the board does not fit its build, and 4 times in 5 for a slow, simple scalar kernel.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name.
extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t /*size*/, std::size_t most,
                                               unsigned seed) {
  constexpr unsigned most_draws = 16;
  LargeBoard large;
  for (unsigned draw = 0; draw < most_draws; ++draw) {
    large = random_large_board(seed * most_draws + draw);
    const Representation& picked = build_numbered(large.solver);
    const bool is_vectorised = picked.name == "auto" || picked.name.find('@') != std::string::npos;
    if (picked.fits(large.size) && (is_vectorised || large.seed % 5 == 0)) break;
  }
  return large.line().copy(data, most);
}

}  // namespace friends4::fuzz
