#include <fmt/format.h>

#include <bit>
#include <numeric>
#include <random>
#include <set>

#include "bench/suite/timed_loop.hpp"
#include "core/cli/board_input.hpp"
#include "props/solution/solution.hpp"
#include "race.hpp"

namespace friends4::bench {
namespace {

std::vector<std::size_t> numbers_from_one_to(std::size_t count) {
  std::vector<std::size_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 1);
  return numbers;
}

std::vector<Board> read_boards(const std::string& file) {
  constexpr std::size_t most_bytes = std::size_t{1} << 30;
  std::vector<Board> boards;
  std::size_t bytes = 0;
  cli::for_each_board(file, [&](Board board) {
    bytes += board.size().area() + Board::slack + sizeof(Board);
    if (bytes > most_bytes)
      throw std::runtime_error(file + ": more than 1 GB of boards; rank on a sample of them");
    boards.push_back(std::move(board));
  });
  return boards;
}

constexpr int smallest_class = 8;

/// A board's size class is its longest side, rounded up to a power of two.
unsigned size_class(const Board& board) {
  return std::bit_ceil<unsigned>(std::max({board.rows(), board.columns(), smallest_class}));
}

std::string class_name(unsigned side) {
  if (side == smallest_class) return fmt::format("up to {0}x{0}", side);
  return fmt::format("longest side {} to {}", side / 2 + 1, side);
}

/// Makes a pool of a file's wanted boards. Its `size` is their common size, or else `mixed_label`.
Pool select_boards(const std::string& file, const std::shared_ptr<std::vector<Board>>& boards,
                   const std::vector<std::size_t>& playing_order, const std::string& mixed_label,
                   const std::function<bool(const Board&)>& is_wanted) {
  Pool pool{.name = file, .size = mixed_label, .from_file = true};
  pool.board_by_number = [boards](std::size_t number) { return (*boards)[number - 1]; };
  for (const std::size_t number : playing_order) {
    const Board& board = (*boards)[number - 1];
    if (!is_wanted(board)) continue;
    const std::string size = to_text(board.size());
    pool.size = pool.board_numbers.empty() || pool.size == size ? size : mixed_label;
    pool.board_numbers.push_back(number);
    pool.cells += board.size().area();
  }
  pool.is_part_of_file = pool.board_numbers.size() < boards->size();
  return pool;
}

/// Returns a pool each for the whole file, each size class, and the boards that --solution takes.
std::vector<Pool> pools_from_file(const PickOptions& options) {
  const auto boards = std::make_shared<std::vector<Board>>(read_boards(options.boards.file));
  // The boards are shuffled so that any slice of them is a fair sample.
  std::vector<std::size_t> numbers = numbers_from_one_to(boards->size());
  std::shuffle(numbers.begin(), numbers.end(), std::mt19937_64(options.seed));
  const auto select = std::bind_front(select_boards, options.boards.file, boards, numbers);

  std::vector<Pool> pools;
  const auto add_if_new = [&](const Pool& pool) {
    const bool is_repeat = std::ranges::count(pools, pool.board_numbers, &Pool::board_numbers) > 0;
    if (!pool.board_numbers.empty() && !is_repeat) pools.push_back(pool);
  };
  add_if_new(select("mixed sizes", [](const Board&) { return true; }));
  if (options.boards.workloads.empty()) {  // With --workload too, the file is ranked only whole.
    const std::vector<unsigned> classes = mapped(*boards, size_class);
    for (const unsigned side : std::set(classes.begin(), classes.end()))
      add_if_new(select(class_name(side), [&](const Board& b) { return size_class(b) == side; }));
  }
  if (!options.solutions.empty()) {
    const Size limit = parse_size(options.solution_limit);
    Pool playable = select("", [&](const Board& b) { return props::is_contest_board(b, limit); });
    playable.size = "up to " + to_text(limit) + " and full";
    add_if_new(playable);
  }
  return pools;
}

}  // namespace

std::vector<Pool> plan_pools(const PickOptions& options) {
  std::vector<Pool> pools;
  if (!options.boards.file.empty()) pools = pools_from_file(options);
  for (const GeneratedBoards& each : boards_to_generate(options.boards)) {
    Pool pool{each.workload.name(), to_text(each.size), numbers_from_one_to(pool_size(each.size))};
    pool.board_by_number = [each, seed = options.seed](std::size_t number) {
      return each.workload.board(each.size, seed, number - 1);
    };
    pools.push_back(std::move(pool));
  }
  return pools;
}

}  // namespace friends4::bench
