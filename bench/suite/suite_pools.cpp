// This uses only the public library, so that --benchmarks-from can build it on older revisions.
#include "suite_pools.hpp"

#include <fstream>

namespace friends4::bench {
namespace {

// Each board has random sides from 2 to 40, so that no branch predictor learns the sizes.
SuitePool pool_of_mixed_sizes(const Workload& workload) {
  constexpr int longest = 40;
  std::vector<Size> sizes(pool_size({30, 30}));
  std::uint64_t state = suite_seed;
  const auto random_side = [&] {
    state = state * 6364136223846793005 + 1442695040888963407;  // Knuth's LCG; use the high bits.
    return 2 + static_cast<int>((state >> 33) % (longest - 1));
  };
  for (Size& size : sizes) size = {random_side(), random_side()};
  return {workload.name() + "/mixed", {longest, longest}, sizes.size(), [=](std::size_t index) {
            return workload.board(sizes[index], suite_seed, index);
          }};
}

SuitePool pool_from_file(const std::string& file) {
  std::ifstream text(file, std::ios::binary);
  if (!text) throw std::invalid_argument("cannot open " + file);
  std::vector<Board> boards;
  Size largest{1, 1};
  for (BoardReader reader(text, file); std::optional<Board> board = reader.next();) {
    largest = {std::max(largest.rows, board->rows()), std::max(largest.columns, board->columns())};
    boards.push_back(std::move(*board));
  }
  const bool is_uniform = std::ranges::count(boards, largest, &Board::size) == std::ssize(boards);
  return {"boards/" + (is_uniform ? to_text(largest) : "mixed"), largest, boards.size(),
          [boards = std::move(boards)](std::size_t index) { return boards[index]; }};
}

}  // namespace

SuitePool generated_pool(const Workload& workload, Size size, std::size_t cells) {
  return {workload.name() + "/" + to_text(size), size, pool_size(size, cells),
          [=](std::size_t index) { return workload.board(size, suite_seed, index); }};
}

std::vector<SuitePool> pools_for(const BoardFlags& flags) {
  std::vector<SuitePool> pools;
  if (!flags.file.empty()) pools.push_back(pool_from_file(flags.file));
  const BoardFlags usual{.sizes = {"30x30", "8x8", "64x64", "300x300"}};
  for (const auto& [workload, size] : boards_to_generate(flags.empty() ? usual : flags))
    pools.push_back(generated_pool(workload, size));
  if (!flags.empty()) return pools;

  // By default, add the letters of real boards, and sizes that reach the kernels' other code paths.
  constexpr std::pair<const char*, Size> others[]{
      {"random-RM", {30, 30}},   {"random-RMAF", {30, 30}},   {"random-RMAFNTJC", {30, 30}},
      {"random-6", {28, 28}},    {"random-RMAFNT", {28, 28}}, {"random-RMAF", {8, 8}},
      {"random-RMAF", {32, 32}}, {"random-RMAF", {64, 64}},   {"random-RMAF", {300, 300}}};
  for (const auto& [name, size] : others) pools.push_back(generated_pool(Workload(name), size));
  pools.push_back(pool_of_mixed_sizes(Workload("random-RMAF")));
  return pools;
}

}  // namespace friends4::bench
