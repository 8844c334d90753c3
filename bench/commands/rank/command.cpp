#include <algorithm>
#include <set>

#include "bench/measure/engine.hpp"
#include "bench/report/figures.hpp"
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

void require_known_baseline(const std::vector<Case>& cases, const std::string& baseline) {
  std::set<std::string> names;
  for (const Case& of : cases) {
    for (const Contender& each : of.contenders) names.insert(each.name);
  }
  if (baseline.empty() || names.contains(baseline)) return;
  throw std::invalid_argument(fmt::format("--baseline: no contender is called '{}'; they are {}",
                                          baseline,
                                          support::list_in_words({names.begin(), names.end()})));
}

std::vector<Case> in_shard(const std::vector<Case>& cases, const std::string& text) {
  const support::Shard shard = text.empty() ? support::Shard() : support::parse_shard(text);
  std::vector<Case> own;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    if (shard.has(index)) own.push_back(cases[index]);
  }
  if (own.empty()) throw std::invalid_argument("no case falls in the shard " + text);
  return own;
}

std::vector<std::string> warnings_on(const std::vector<Case>& cases, const Settings& settings) {
  std::vector<std::string> warnings;
  const auto warn_of = [&](const std::function<bool(const Case&)>& holds, const char* sentence) {
    std::vector<std::string> names;
    for (const Case& each : cases) {
      if (std::ranges::count_if(each.contenders, &Contender::is_running) > 1 && holds(each))
        names.push_back(each.name());
    }
    if (!names.empty())
      warnings.push_back(fmt::format(fmt::runtime(sentence), briefly(names, "case")));
  };
  const auto lacks_full_run = [](const Contender& each) {
    return each.is_running() && !each.costs.invocations.empty() && each.costs.full_runs.empty();
  };
  warn_of([&](const Case& of) { return !settings.checksum.empty() && !of.answers_compared; },
          "Answers were not compared in {}: they lack the counter, or ran different iterations.");
  warn_of([](const Case& of) { return of.clocks != Clocks::cpu; },
          "Wall time is ranked in {}, where a contender waits, has threads or asks for it.");
  warn_of(
      [&](const Case& of) {
        return !of.metric.is_exact() && std::ranges::any_of(of.contenders, lacks_full_run);
      },
      "No full run fitted in the time in {}, so a cost that is rare or late may be missed.");
  if (support::is_interrupted())
    warnings.emplace_back("The run was interrupted. This is what was known by then.");
  return warnings;
}

RankResult measure_and_rank(const Sides& sides, std::vector<Case> cases, const Settings& settings) {
  for (Case& each : cases) each.metric = settings.metrics.front();
  ProcessRunner runner(sides, settings.timeout);
  measure(cases, runner, settings);
  // A case in which a rate is 0 for all cannot tell that it is one.
  const Metric metric = std::ranges::max(mapped(cases, &Case::metric), {}, &Metric::lower_is_worse);
  RankResult result{ranking::rank(cases, {metric, metric.is_exact(), settings.trusted}), cases,
                    runner.warnings()};
  std::ranges::move(warnings_on(cases, settings), std::back_inserter(result.warnings));
  return result;
}

}  // namespace

int rank_command(const InvestigationOptions& options, const RankOptions& rank) {
  Settings settings = options.settings;
  settings.trusted = rank.baseline;
  settings.precision = 0.025;  // Of a ratio that is far from a tie.
  settings.metrics.resize(1);  // A gate in friends4.json may have several.
  const std::vector<Side> opened = open_sides(options);
  const Sides sides = addresses_of<const Side>(opened);
  Project whole = options.project;
  whole.shard.clear();  // It is of the cases.
  const bool uses_key = rank.contender.empty() && sides.size() == 1;
  const FoundCases found = find_cases(sides, options.sides, select_benchmarks(sides, whole),
                                      uses_key ? whole.contender : rank.contender);
  require_known_baseline(found.cases, rank.baseline);
  const std::vector<Case> cases = in_shard(found.cases, options.project.shard);
  support::print_line(found.how_read);
  if (cases.size() < found.cases.size())
    support::print_line(fmt::format("This shard has {}.", counted(cases.size(), "case")));
  require_known_counters(sides, whole, settings);

  const support::DeferInterrupts until_reports_are_written;
  RankResult result = measure_and_rank(sides, cases, settings);
  result.context = origin_of(sides);
  result.context.insert({{"command", options.command_line},
                         {"sides", support::list_in_words(mapped(opened, &Side::label))},
                         {"names", found.how_read}});
  publish(result, options, rank.details);
  if (!result.ranking.failed.empty()) return support::exit_finding;
  const auto has_rivals = [](const ranking::RankedCase& each) { return each.entries.size() > 1; };
  if (std::ranges::none_of(result.ranking.cases, has_rivals))
    throw std::runtime_error("no case has two contenders that were measured, so nothing is ranked");
  return support::exit_ok;
}

}  // namespace friends4::bench
