#include "command.hpp"
#include <bit>
#include <random>

#include <fmt/core.h>

#include "bench/suite/context.hpp"
#include "bench/suite/timed_loop.hpp"
#include "core/cli/board_input.hpp"
#include "core/support/ending.hpp"
#include "core/support/files.hpp"
#include "core/support/terminal.hpp"
#include "props/answers.hpp"
#include "race.hpp"

namespace friends4::bench {
namespace {

/// Boards to race on. They are made when their turn comes, so that only one pool is in memory.
struct Pool {
  std::string name;
  std::string size;
  std::function<std::vector<Board>()> boards;
};

// In random order, so that any run of boards is a fair sample.
std::vector<Board> read_shuffled(const std::string& file, std::uint64_t seed) {
  constexpr std::size_t most_bytes = std::size_t{1} << 30;
  std::vector<Board> boards;
  std::size_t bytes = 0;
  cli::for_each_board(file, [&](Board board) {
    bytes += board.size().area() + Board::slack + sizeof(Board);
    if (bytes > most_bytes)
      throw std::runtime_error(file + ": more than 1 GB of boards; rank on a sample of them");
    boards.push_back(std::move(board));
  });
  if (bytes < 100'000) {
    support::note(
        "With so few boards the CPU learns their branches, which flatters the plain "
        "representations.");
  }
  std::shuffle(boards.begin(), boards.end(), std::mt19937_64(seed));
  return boards;
}

// The whole file, and then, if there are several, each class of size in it.
std::vector<Pool> pools_from_file(const std::string& file, std::uint64_t seed) {
  const auto all = std::make_shared<const std::vector<Board>>(read_shuffled(file, seed));
  const auto class_of = [](const Board& board) {
    return std::bit_ceil<unsigned>(std::max({board.rows(), board.columns(), 8}));
  };
  constexpr unsigned whole_file = 0;
  std::map<unsigned, std::string> sizes;
  for (const Board& board : *all) {
    const std::string size = to_text(board.size());
    for (const unsigned side : {whole_file, class_of(board)}) {
      std::string& name = sizes.emplace(side, size).first->second;
      if (name != size)
        name = side == whole_file ? "mixed sizes" : fmt::format("up to {0}x{0}", side);
    }
  }
  std::vector<Pool> pools;
  for (const auto& entry : sizes) {
    const auto boards = [=, side = entry.first] {
      std::vector<Board> chosen;  // Copies, so that they lie in memory in the order of play.
      std::ranges::copy_if(*all, std::back_inserter(chosen), [&](const Board& board) {
        return side == whole_file || side == class_of(board);
      });
      return chosen;
    };
    if (pools.empty() || sizes.size() > 2) pools.push_back({file, entry.second, boards});
  }
  return pools;
}

std::vector<Contender> our_contenders(const RankOptions& options, bool from_rows) {
  std::vector<std::string> names = options.solvers;
  if (options.builds || names.empty()) {
    names.clear();
    const std::vector<Representation> all(representations().begin(), representations().end());
    for (const Representation& each : options.builds ? props::select_builds(options.solvers) : all)
      names.push_back(each.name);
  }
  std::vector<Contender> contenders;
  for (const std::string& name : names) {
    if (std::ranges::count(contenders, name, &Contender::name) == 0)
      contenders.push_back({name, &find_representation(name)});
  }
  if (from_rows) contenders.push_back({.name = "solution()", .call = solution});
  return contenders;
}

std::vector<Pool> plan_pools(const RankOptions& options) {
  std::vector<Pool> pools;
  if (!options.boards_file.empty()) pools = pools_from_file(options.boards_file, options.seed);
  if (!pools.empty() && options.workloads.empty()) {
    if (options.sizes.empty()) return pools;
    throw std::invalid_argument("beside --boards, --size needs a --workload");
  }
  pools.erase(pools.begin() + (pools.empty() ? 0 : 1), pools.end());  // The whole file is enough.
  std::vector<Workload> workloads(options.workloads.begin(), options.workloads.end());
  if (workloads.empty()) workloads = default_workloads();
  for (const std::string& text :
       options.sizes.empty() ? std::vector<std::string>{"30x30"} : options.sizes) {
    const Size size = parse_size(text);
    for (const Workload& workload : workloads) {
      pools.push_back({workload.name(), to_text(size),
                       [=] { return make_pool(workload, size, options.seed); }});
    }
  }
  return pools;
}

}  // namespace

int rank_command(const RankOptions& options, const std::string& command_line) {
  std::vector<std::string> inputs = options.solutions;
  inputs.push_back(options.boards_file == "-" ? "/dev/stdin" : options.boards_file);
  support::require_safe_outputs({options.json_file, options.html_file}, inputs);
  const bool from_rows = options.from == "rows" || !options.solutions.empty();
  const bool generated = options.boards_file.empty();
  const std::vector<Contender> ours = our_contenders(options, from_rows);
  const std::vector<Pool> pools = plan_pools(options);
  Solutions solutions(options.solutions);

  std::vector<WorkloadTimings> timings;
  for (support::Progress progress; const Pool& pool : pools) {
    const auto show = [&](double fraction) {
      support::throw_if_interrupted();
      progress.show(
          (static_cast<double>(timings.size()) + fraction) / static_cast<double>(pools.size()),
          pool.name + " " + pool.size);
    };
    const RacePlan plan{
        .seconds = options.seconds / (generated ? 1 : static_cast<double>(pools.size())),
        .from_rows = from_rows,
        .uniform_boards = generated,
        .progress = show};
    timings.push_back({pool.name, pool.size, solutions.race(ours, pool.boards(), plan),
                       pool.name == options.boards_file && !timings.empty()});
  }

  const Ranking ranking = rank(timings);
  Context context = describe_build();
  context["command"] = command_line;
  context["from"] = from_rows ? "rows" : "board";
  context["seed"] = std::to_string(options.seed);
  support::write_stdout(ranking_text(ranking, context));
  write_ranking_json(options.json_file, ranking, context);
  if (!options.html_file.empty())
    support::write_file(options.html_file, ranking_page(ranking, context));
  return solutions.any_refused() ? support::exit_finding : support::exit_ok;
}

}  // namespace friends4::bench
