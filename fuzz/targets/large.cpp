// The library agrees with the model on boards up to its limits.
#include "fuzz/boards/large_board.hpp"
#include "fuzz/harness/builds.hpp"

namespace friends4::fuzz {
namespace {

[[gnu::constructor]] void describe() { describe_on_request("large boards"); }

// The model reads every cell in each round, so a larger board gets fewer rounds.
constexpr std::size_t most_cells_in_all_rounds = 1 << 21;

}  // namespace

void check_input(std::string_view bytes) {
  const std::optional<LargeBoard> large = read_large_board(bytes);
  if (!large) return;
  const Board board = large->board();
  const std::size_t area = board.size().area();
  const Representation& own = build_numbered(large->solver);
  const bool has_time_for_all = area < most_cells_in_all_rounds;
  const int rounds = 1 + static_cast<int>(most_cells_in_all_rounds / area);
  require(props::check_answers(
      is_replay() && has_time_for_all ? every_build(own) : std::vector{own}, board, rounds));
  // The other calls play to the end, which on a deep board is far.
  const bool ends_soon = has_time_for_all && (large->workload != "deep" || area < 1 << 16);
  if (large->seed % 4 == 0 && (ends_soon || large->workload == "random-1"))
    require(props::check_interface(board));
}

// Coverage cannot guide towards a size, so each input is drawn anew. The plain representations are
// slow here, and have few paths.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name.
extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t /*size*/, std::size_t most,
                                               unsigned seed) {
  constexpr unsigned most_draws = 16;
  LargeBoard large;
  for (unsigned draw = 0; draw < most_draws; ++draw) {
    large = draw_large_board(seed * most_draws + draw);
    const Representation& own = build_numbered(large.solver);
    const bool is_plain = own.name != "auto" && own.name.find('@') == std::string::npos;
    if (own.fits(large.size) && (!is_plain || large.seed % 5 == 0)) break;
  }
  return large.line().copy(data, most);
}

}  // namespace friends4::fuzz
