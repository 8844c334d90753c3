// Which boards `bench` races on.
#include <fmt/format.h>
#include <boost/crc.hpp>

#include <bit>
#include <memory>
#include <numeric>
#include <random>
#include <set>

#include "bench/suite/sweeps.hpp"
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

class BoardFile {
 public:
  BoardFile(const std::string& name, std::uint64_t seed) : name_(name) {
    constexpr std::size_t most_bytes = std::size_t{1} << 30;
    std::size_t bytes = 0;
    cli::for_each_board(name, [&](Board board) {
      bytes += board.size().area() + Board::slack + sizeof(Board);
      if (bytes > most_bytes)
        throw std::runtime_error(name + ": more than 1 GB of boards; rank on a sample of them");
      boards_->push_back(std::move(board));
    });
    // So that any run of boards is a fair sample.
    shuffled_places_ = places_up_to(boards_->size());
    std::shuffle(shuffled_places_.begin(), shuffled_places_.end(), std::mt19937_64(seed));
  }

  [[nodiscard]] const std::vector<Board>& boards() const { return *boards_; }

  /// The pool is named by the size of its boards, or by `sizes` where they have several.
  [[nodiscard]] Pool select(const std::string& sizes,
                            const std::function<bool(const Board&)>& is_wanted) const {
    Group group{.name = name_, .size = "", .from_file = true};
    for (const std::size_t place : shuffled_places_) {
      const Board& board = boards()[place - 1];
      if (!is_wanted(board)) continue;
      const std::string size = to_text(board.size());
      group.size = group.places.empty() || group.size == size ? size : sizes;
      group.places.push_back(place);
      group.cells += board.size().area();
    }
    group.part = group.places.size() < boards().size();
    return {group, [all = boards_, places = group.places] {
              std::vector<Board> chosen;  // Copies, which lie in memory in the order of play.
              chosen.reserve(places.size());
              for (const std::size_t place : places) chosen.push_back((*all)[place - 1]);
              return chosen;
            }};
  }

 private:
  std::string name_;
  std::shared_ptr<std::vector<Board>> boards_ = std::make_shared<std::vector<Board>>();
  std::vector<std::size_t> shuffled_places_;
};

constexpr int smallest_class = 8;

unsigned class_of(const Board& board) {
  return std::bit_ceil<unsigned>(std::max({board.rows(), board.columns(), smallest_class}));
}

std::vector<Pool> pools_from_file(const PickOptions& options) {
  const BoardFile file(options.boards_file, options.seed);
  std::vector<Pool> pools{file.select("mixed sizes", [](const Board&) { return true; })};
  const auto add_part = [&](Pool pool) {
    const auto is_same = [&](const Pool& other) { return other.group.places == pool.group.places; };
    if (!pool.group.places.empty() && std::ranges::none_of(pools, is_same))
      pools.push_back(std::move(pool));
  };

  std::set<unsigned> classes;
  for (const Board& board : file.boards()) classes.insert(class_of(board));
  if (!options.workloads.empty()) classes.clear();  // Beside those, the whole file is enough.
  for (const unsigned side : classes) {
    add_part(file.select(side == smallest_class
                             ? fmt::format("up to {0}x{0}", side)
                             : fmt::format("longest side {} to {}", side / 2 + 1, side),
                         [&](const Board& board) { return class_of(board) == side; }));
  }
  if (!options.solutions.empty()) {
    const Size limit = parse_size(options.solution_limit);
    Pool taken =
        file.select("", [&](const Board& board) { return props::is_contest_board(board, limit); });
    taken.group.size = "up to " + to_text(limit) + " and full";
    add_part(std::move(taken));
  }
  return pools;
}

}  // namespace

std::vector<Pool> plan_pools(const PickOptions& options) {
  std::vector<Pool> pools;
  if (!options.boards_file.empty()) pools = pools_from_file(options);
  if (!pools.empty() && options.workloads.empty()) {
    if (options.sizes.empty()) return pools;
    throw std::invalid_argument("beside --boards, --size needs a --workload");
  }
  const std::vector<Workload> workloads =
      options.workloads.empty() ? default_workloads() : parse_workloads(options.workloads);
  for (const Size size :
       options.sizes.empty() ? std::vector{Size{30, 30}} : parse_sizes(options.sizes)) {
    for (const Workload& workload : workloads) {
      const Group group{
          .name = workload.name(), .size = to_text(size), .places = places_up_to(pool_size(size))};
      pools.push_back(
          {group, [=, seed = options.seed] { return make_pool(workload, size, seed); }});
    }
  }
  return pools;
}

std::uint64_t hash_of(std::span<const Board> boards, std::span<const std::size_t> places) {
  constexpr std::uint64_t ecma_polynomial = 0x42F0E1EBA9EA3693;
  std::uint64_t sum = 0;
  for (std::size_t index = 0; index < boards.size(); ++index) {
    const Board& board = boards[index];
    const std::string heading = fmt::format("{} {}\n", places[index], to_text(board.size()));
    boost::crc_optimal<64, ecma_polynomial> crc;
    crc.process_bytes(heading.data(), heading.size());
    crc.process_bytes(board.cells().data(), board.cells().size());
    sum += crc.checksum();
  }
  return sum;
}

}  // namespace friends4::bench
