#include <fmt/chrono.h>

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

/// Before the library's first use, which reads the variable. Child processes inherit it.
void cap_library(const std::string& cpu) {
  setenv(cpu_variable, cpu.c_str(), 1);
  const std::string best = describe_build().at("instruction_set");
  if (strcasecmp(best.c_str(), cpu.substr(cpu.find('@') + 1).c_str()) != 0)
    throw std::invalid_argument(fmt::format("--cpu {}: this CPU goes only up to {}", cpu, best));
}

std::vector<Solver> our_contenders(const PickOptions& options, bool from_rows) {
  std::vector<std::string> names = options.solvers;
  if (options.builds || names.empty()) {
    names.clear();
    const std::vector<Representation> all(representations().begin(), representations().end());
    for (const Representation& each : options.builds ? props::select_builds(options.solvers) : all)
      names.push_back(each.name);
  }
  std::vector<Solver> contenders;
  for (const std::string& name : names) {
    if (std::ranges::count(contenders, name, &Solver::name) == 0)
      contenders.push_back({name, &find_representation(name)});
  }
  if (from_rows) contenders.push_back({.name = "solution()", .call = solution});
  return contenders;
}

std::string input_name(const std::vector<Pool>& pools, std::uint64_t seed) {
  std::vector<std::string> names;
  if (pools.front().group.from_file) names.push_back(pools.front().group.name);
  if (!pools.back().group.from_file) names.push_back(fmt::format("workloads of seed {}", seed));
  return support::list_in_words(names);
}

}  // namespace

int pick_command(const PickOptions& options, const std::string& command_line) {
  std::vector<std::string> inputs = options.solutions;
  inputs.insert(inputs.end(), options.solution_arguments.begin(), options.solution_arguments.end());
  inputs.push_back(options.boards_file == "-" ? "/dev/stdin" : options.boards_file);
  options.outputs.claim(inputs);
  if (!options.cpu.empty()) cap_library(options.cpu);
  const bool from_rows = options.from == "rows" || !options.solutions.empty();
  const std::vector<Solver> ours = our_contenders(options, from_rows);
  const std::vector<Pool> pools = plan_pools(options);
  Solutions solutions(options);

  std::vector<GroupTimings> timings;
  std::uint64_t hash = 0;
  const auto pool_count = static_cast<double>(pools.size());
  for (support::Progress progress; const Pool& pool : pools) {
    const auto show = [&](double fraction) {
      support::throw_if_interrupted();
      progress.show((static_cast<double>(timings.size()) + fraction) / pool_count,
                    pool.group.name + " " + pool.group.size);
    };
    const RacePlan plan{.seconds = options.seconds / (options.boards_file.empty() ? 1 : pool_count),
                        .from_rows = from_rows,
                        .uniform_boards = !pool.group.from_file,
                        .progress = show};
    const std::vector<Board> boards = pool.boards();
    if (!pool.group.part) hash += hash_of(boards, pool.group.places);
    timings.push_back({pool.group, solutions.race(ours, boards, plan)});
  }

  Report report{.groups = std::move(timings), .context = describe_build()};
  for (const auto& [criterion, name] : criterion_names) {
    if (name == options.by) report.criterion = criterion;
  }
  report.context.insert({{"version", std::string(support::version)},
                         {"date", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))},
                         {"command", command_line},
                         {"input", input_name(pools, options.seed)},
                         {"input_hash", fmt::format("{:016x}", hash)},
                         {"from", from_rows ? "rows" : "board"},
                         {"seed", std::to_string(options.seed)}});
  support::Document document = document_of(report);
  document.shows_details = options.details;
  options.outputs.publish("bench", document, json_of(report));
  return solutions.any_refused() ? support::exit_finding : support::exit_ok;
}

}  // namespace friends4::bench
