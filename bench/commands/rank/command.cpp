#include <algorithm>

#include "bench/measure/measuring.hpp"
#include "core/support/mapped.hpp"
#include "core/support/shard.hpp"
#include "core/support/terminal.hpp"
#include "rank.hpp"

namespace friends4::bench {
namespace {

std::vector<Side> open_sides(const InvestigationOptions& options) {
  std::vector<Side> sides;
  for (const std::string& argument : options.sides) {
    const Side side = open_side(options.project, argument);
    if (side.saved)
      throw std::invalid_argument(argument + " is a saved result; rank revisions or executables");
    sides.push_back(sides.empty() ? side : named_as(sides.front(), side));
  }
  return sides;
}

void require_known_baseline(const std::vector<Lineup>& cases, const std::string& baseline) {
  std::set<std::string> names;
  for (const Lineup& lineup : cases) {
    for (const Entrant& each : lineup.entrants) names.insert(each.name);
  }
  if (baseline.empty() || names.contains(baseline)) return;
  throw std::invalid_argument(fmt::format("--baseline: no contender is called '{}'; they are {}",
                                          baseline,
                                          support::list_in_words({names.begin(), names.end()})));
}

std::vector<Lineup> in_shard(const std::vector<Lineup>& cases, const std::string& text) {
  const support::Shard shard = text.empty() ? support::Shard() : support::parse_shard(text);
  std::vector<Lineup> own;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    if (shard.has(index)) own.push_back(cases[index]);
  }
  if (own.empty()) throw std::invalid_argument("no case falls in the shard " + text);
  return own;
}

}  // namespace

int rank_command(const InvestigationOptions& options, const RankOptions& rank) {
  Settings settings = options.settings;
  settings.metrics.resize(1);  // A gate in friends4.json may have several.
  const std::vector<Side> opened = open_sides(options);
  const Sides sides = addresses_of<const Side>(opened);
  Project whole = options.project;
  whole.shard.clear();  // It is of the cases.
  const bool uses_key = rank.contender.empty() && sides.size() == 1;
  const Lineups lineups = line_up(sides, options.sides, select_benchmarks(sides, whole),
                                  uses_key ? whole.contender : rank.contender);
  require_known_baseline(lineups.cases, rank.baseline);
  const std::vector<Lineup> cases = in_shard(lineups.cases, options.project.shard);
  support::print_line(lineups.how_read);
  if (cases.size() < lineups.cases.size())
    support::print_line(fmt::format("This shard has {}.", counted(cases.size(), "case")));
  require_known_counters(sides, whole, settings);

  const support::DeferInterrupts until_reports_are_written;
  RankResult result = measure_and_rank(sides, cases, settings, rank.baseline);
  result.context = origin_of(sides);
  result.context.insert({{"command", options.command_line},
                         {"sides", support::list_in_words(mapped(opened, &Side::label))},
                         {"names", lineups.how_read}});
  publish(result, options, rank.details);
  if (!result.ranking.failed.empty()) return support::exit_finding;
  const auto has_rivals = [](const ranking::RankedCase& each) { return each.entries.size() > 1; };
  if (std::ranges::none_of(result.ranking.cases, has_rivals))
    throw std::runtime_error("no case has two contenders that were measured, so nothing is ranked");
  return support::exit_ok;
}

}  // namespace friends4::bench
