// Which boards `bench` races on.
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

std::vector<std::size_t> places_up_to(std::size_t count) {
  std::vector<std::size_t> places(count);
  std::iota(places.begin(), places.end(), 1);
  return places;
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
unsigned class_of(const Board& board) {
  return std::bit_ceil<unsigned>(std::max({board.rows(), board.columns(), smallest_class}));
}

std::string class_name(unsigned side) {
  if (side == smallest_class) return fmt::format("up to {0}x{0}", side);
  return fmt::format("longest side {} to {}", side / 2 + 1, side);
}

std::vector<Pool> pools_from_file(const PickOptions& options) {
  const auto boards = std::make_shared<std::vector<Board>>(read_boards(options.boards.file));
  // They are shuffled so that any run of boards is a fair sample.
  std::vector<std::size_t> places = places_up_to(boards->size());
  std::shuffle(places.begin(), places.end(), std::mt19937_64(options.seed));

  std::vector<Pool> pools;
  // Adds a pool of the wanted boards and returns true, unless it is empty or a repeat. It is named
  // by their size, or by `label` if they have several.
  const auto add = [&](const std::string& label, auto is_wanted) {
    Pool pool{.name = options.boards.file, .size = label, .from_file = true};
    pool.board_at = [boards](std::size_t place) { return (*boards)[place - 1]; };
    for (const std::size_t place : places) {
      const Board& board = (*boards)[place - 1];
      if (!is_wanted(board)) continue;
      const std::string size = to_text(board.size());
      pool.size = pool.places.empty() || pool.size == size ? size : label;
      pool.places.push_back(place);
      pool.cells += board.size().area();
    }
    pool.part = pool.places.size() < boards->size();
    const bool is_new =
        !pool.places.empty() && std::ranges::count(pools, pool.places, &Pool::places) == 0;
    if (is_new) pools.push_back(std::move(pool));
    return is_new;
  };

  add("mixed sizes", [](const Board&) { return true; });
  if (options.boards.workloads.empty()) {  // Beside workloads, the whole file is enough.
    const std::vector<unsigned> classes = mapped(*boards, class_of);
    for (const unsigned side : std::set(classes.begin(), classes.end()))
      add(class_name(side), [&](const Board& board) { return class_of(board) == side; });
  }
  if (!options.solutions.empty()) {
    const Size limit = parse_size(options.solution_limit);
    if (add("", [&](const Board& board) { return props::is_contest_board(board, limit); }))
      pools.back().size = "up to " + to_text(limit) + " and full";
  }
  return pools;
}

}  // namespace

std::vector<Pool> plan_pools(const PickOptions& options) {
  std::vector<Pool> pools;
  if (!options.boards.file.empty()) pools = pools_from_file(options);
  for (const GeneratedBoards& each : boards_to_generate(options.boards)) {
    Pool pool{each.workload.name(), to_text(each.size), places_up_to(pool_size(each.size))};
    pool.board_at = [each, seed = options.seed](std::size_t place) {
      return each.workload.board(each.size, seed, place - 1);
    };
    pools.push_back(std::move(pool));
  }
  return pools;
}

}  // namespace friends4::bench
