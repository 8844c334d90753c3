#include "board_target.hpp"

#include "builds.hpp"
#include "fuzz/boards/board_bytes.hpp"
#include "fuzz/boards/mutator.hpp"

namespace friends4::fuzz {
namespace {

[[gnu::constructor]] void describe() {
  describe_target_if_asked("boards, in bytes up to " + std::to_string(longest_input));
}

Mutator mutator_within_build_limits(const Board& board, std::size_t solver, unsigned seed) {
  const Size most = build_numbered(solver).max_size;
  const Bounds bounds{
      1, 1, most.rows, most.columns, /*allows_empty_cells=*/true, /*usual_area=*/48, most_cells};
  return {props::plain_rows(board), seed, bounds};
}

std::size_t encode(const Mutator::Rows& rows, std::size_t solver, char* data, std::size_t most) {
  const Size size{static_cast<int>(rows.size()), static_cast<int>(rows[0].size())};
  return encode_cells(size, props::plain_cells(rows), solver).copy(data, most);
}

}  // namespace

void check_input(std::string_view bytes) {
  const Representation& picked = build_numbered(decode_solver(bytes));
  if (is_replay()) return fail_if_broken(check_board({decode_board(bytes), every_build(picked)}));
  const std::size_t hash = std::hash<std::string_view>()(bytes);
  fail_if_broken(check_board({decode_board(bytes), std::span(&picked, 1), hash}));
}

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chose the names.
extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  std::minstd_rand random(seed);
  const auto side = [&] { return static_cast<int>(2 + random() % 31); };
  // One mutation in 4 switches to a random build, and one in 32 starts afresh from a deep board.
  const std::size_t solver = random() % 4 == 0 ? random() % 256 : decode_solver({data, size});
  const Board board = random() % 32 == 0 ? Workload("deep").board({side(), side()}, seed)
                                         : decode_board({data, size});
  Mutator mutator = mutator_within_build_limits(board, solver, static_cast<unsigned>(random()));
  return encode(mutator.mutated(), solver, data, most);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const char* first, std::size_t first_size,
                                                 const char* second, std::size_t second_size,
                                                 char* out, std::size_t most, unsigned seed) {
  const std::size_t solver = decode_solver({first, first_size});
  const Mutator::Rows other = props::plain_rows(decode_board({second, second_size}));
  Mutator mutator = mutator_within_build_limits(decode_board({first, first_size}), solver, seed);
  return encode(mutator.crossed(other), solver, out, most);
}
// NOLINTEND(readability-identifier-naming)

}  // namespace friends4::fuzz
