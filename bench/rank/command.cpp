#include "command.hpp"
#include "bench/timed_loop.hpp"
#include "core/support/ending.hpp"
#include "core/support/files.hpp"
#include "core/support/terminal.hpp"
#include "race.hpp"

namespace friends4::bench {
namespace {

/// Boards to race on. They are made when their turn comes, so that only one pool is in memory.
struct Pool {
  std::string name;
  std::string size;
  std::function<std::vector<Board>()> boards;
};

Pool pool_from_file(const std::string& file) {
  constexpr std::size_t most_bytes = std::size_t{1} << 30;
  auto boards = std::make_shared<std::vector<Board>>();
  std::size_t bytes = 0;
  support::for_each_board(file, [&](Board board) {
    bytes += board.size().area() + Board::slack + sizeof(Board);
    if (bytes > most_bytes)
      throw std::runtime_error(file + ": more than 1 GB of boards; rank on a sample of them");
    boards->push_back(std::move(board));
  });
  const Size first = boards->front().size();
  const bool one_size =
      std::ranges::all_of(*boards, [&](const Board& board) { return board.size() == first; });
  if (bytes < 100'000) {
    support::note(
        "With so few boards the CPU learns their branches, which flatters the plain "
        "representations.");
  }
  return {file, one_size ? to_text(first) : "mixed sizes", [boards] { return std::move(*boards); }};
}

std::vector<Pool> plan_pools(const RankOptions& options) {
  if (!options.boards_file.empty()) return {pool_from_file(options.boards_file)};
  std::vector<Workload> workloads(options.workloads.begin(), options.workloads.end());
  if (workloads.empty()) workloads = default_workloads();
  std::vector<Pool> pools;
  for (const std::string& text : options.sizes) {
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
  support::require_writable(options.json_file);
  support::require_writable(options.html_file);
  const std::vector<Pool> pools = plan_pools(options);
  const Solutions solutions(options.solutions);

  std::vector<WorkloadTimings> timings;
  for (support::Progress progress; const Pool& pool : pools) {
    const auto show = [&](double fraction) {
      support::throw_if_interrupted();
      progress.show(
          (static_cast<double>(timings.size()) + fraction) / static_cast<double>(pools.size()),
          pool.name + " " + pool.size);
    };
    const RacePlan plan{.seconds = options.seconds,
                        .uniform_boards = options.boards_file.empty(),
                        .progress = show};
    timings.push_back({pool.name, pool.size, solutions.race(pool.boards(), plan)});
  }

  const Ranking ranking = rank(timings);
  Context context = describe_machine();
  context["command"] = command_line;
  context["seed"] = std::to_string(options.seed);
  support::write_stdout(ranking_text(ranking, context));
  write_ranking_json(options.json_file, ranking, context);
  if (!options.html_file.empty())
    support::write_file(options.html_file, ranking_page(ranking, context));
  return solutions.any_refused() ? support::exit_finding : support::exit_ok;
}

}  // namespace friends4::bench
