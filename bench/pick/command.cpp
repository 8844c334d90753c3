#include <fmt/chrono.h>
#include <boost/crc.hpp>

#include "bench/suite/context.hpp"
#include "core/support/ending.hpp"
#include "core/support/installation.hpp"
#include "core/support/json_file.hpp"
#include "core/support/report/table.hpp"
#include "core/support/terminal.hpp"
#include "props/answers.hpp"
#include "race.hpp"
#include "report.hpp"

namespace friends4::bench {
namespace {

/// Applies --cpu, such as "AVX2" or "simd@AVX2", here and in child processes. Call it before any
/// use of the library, which reads the variable only once. Throws if this CPU lacks that set.
void limit_instruction_set(const std::string& cpu) {
  setenv(cpu_variable, cpu.c_str(), 1);
  const std::string highest = describe_machine_and_build().at("instruction_set");
  const std::string wanted = cpu.substr(cpu.find('@') + 1);  // All of it if there is no '@'.
  if (strcasecmp(highest.c_str(), wanted.c_str()) != 0)
    throw std::invalid_argument(fmt::format("--cpu {}: this CPU goes only up to {}", cpu, highest));
}

/// Returns the representations or builds to rank, and with `from_rows` also the library's solution.
std::vector<Solver> our_contenders(const PickOptions& options, bool from_rows) {
  std::vector<std::string> names = options.solvers;
  if (names.empty()) names = mapped(representations(), &Representation::name);
  if (options.builds) names = mapped(props::select_builds(options.solvers), &Representation::name);
  std::vector<Solver> contenders;
  for (const std::string& name : names)
    find_or_add(contenders, Solver{name, &find_representation(name)}, &Solver::name);
  if (from_rows) contenders.push_back({.name = "solution()", .library_solution = solution});
  return contenders;
}

/// Gives "mine.txt", "workloads of seed 1" or both. A file's pools come before the generated ones.
std::string input_name(const std::vector<Pool>& pools, std::uint64_t seed) {
  std::vector<std::string> names;
  if (pools.front().from_file) names.push_back(pools.front().name);
  if (!pools.back().from_file) names.push_back(fmt::format("workloads of seed {}", seed));
  return support::list_in_words(names);
}

/// Hashes a board and its number. The sum of all these identifies the input, in any order of play.
std::uint64_t hash_of(const Board& board, std::size_t number) {
  constexpr std::uint64_t ecma_polynomial = 0x42F0E1EBA9EA3693;
  const std::string heading = fmt::format("{} {}\n", number, to_text(board.size()));
  boost::crc_optimal<64, ecma_polynomial> crc;
  crc.process_bytes(heading.data(), heading.size());
  crc.process_bytes(board.cells().data(), board.cells().size());
  return crc.checksum();
}

}  // namespace

int pick_command(const PickOptions& options, const std::string& command_line) {
  std::vector<std::string> inputs = options.solutions;  // No report may overwrite one of these.
  inputs.insert(inputs.end(), options.solution_arguments.begin(), options.solution_arguments.end());
  inputs.push_back(options.boards.file == "-" ? "/dev/stdin" : options.boards.file);
  options.outputs.claim(inputs);
  if (!options.cpu.empty()) limit_instruction_set(options.cpu);
  const bool from_rows = options.from == "rows" || !options.solutions.empty();
  const std::vector<Solver> ours = our_contenders(options, from_rows);
  std::vector<Pool> pools = plan_pools(options);
  const Size solution_limit = parse_size(options.solution_limit);
  std::vector<BuiltSolution> solutions = build_solutions(options);

  std::uint64_t input_hash = 0;
  const auto pool_count = static_cast<double>(pools.size());
  double pools_done = 0;
  for (support::Progress progress; Pool & pool : pools) {
    const auto show_progress = [&](double fraction) {
      support::throw_if_interrupted();
      progress.show((pools_done + fraction) / pool_count, pool.name + " " + pool.size);
    };
    // With --boards, all pools share --seconds. Otherwise each pool gets that long.
    const RacePlan plan{.seconds = options.seconds / (options.boards.file.empty() ? 1 : pool_count),
                        .from_rows = from_rows,
                        .uniform_boards = !pool.from_file,
                        .progress = show_progress};
    // Even a file's boards are copied, so that they lie in memory in the order of play.
    const std::vector<Board> boards = mapped(pool.board_numbers, pool.board_by_number);
    for (std::size_t index = 0; !pool.is_part_of_file && index < boards.size(); ++index)
      input_hash += hash_of(boards[index], pool.board_numbers[index]);
    pool.timings = race_with_solutions(ours, solutions, solution_limit, boards, plan);
    ++pools_done;
  }

  Report report{.pools = pools, .criterion = options.by, .context = describe_machine_and_build()};
  report.context.insert({{"version", std::string(support::version)},
                         {"date", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))},
                         {"command", command_line},
                         {"input", input_name(pools, options.seed)},
                         {"input_hash", fmt::format("{:016x}", input_hash)},
                         {"from", from_rows ? "rows" : "board"},
                         {"seed", std::to_string(options.seed)}});
  support::Document document = document_of(report);
  document.shows_details = options.details;
  options.outputs.publish("bench", document, json_of(report));
  const bool all_ranked =
      std::ranges::all_of(solutions, [](const auto& each) { return each.why_refused.empty(); });
  return all_ranked ? support::exit_ok : support::exit_finding;
}

}  // namespace friends4::bench
