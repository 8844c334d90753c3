#include "bench/measure/engine.hpp"
#include "bench/report/figures.hpp"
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
    sides.push_back(sides.empty() ? side : with_names_of(sides.front(), side));
  }
  return sides;
}

std::vector<Case> in_shard(const std::vector<Case>& cases, const std::string& text) {
  const support::Shard shard = text.empty() ? support::Shard() : support::parse_shard(text);
  std::vector<Case> selected;
  for (std::size_t index = shard.first; index < cases.size(); index += shard.count)
    selected.push_back(cases[index]);
  if (selected.empty()) throw std::invalid_argument("no case falls in the shard " + text);
  return selected;
}

}  // namespace

int rank_command(const InvestigationOptions& options, const std::string& contender_pattern) {
  Settings settings = options.settings;
  settings.precision = 0.025;  // Even a ratio that is far from a tie is measured this well.
  settings.metrics.resize(1);  // friends4.json may list several. A ranking uses the first.
  const std::vector<Side> opened = open_sides(options);
  const Sides sides = addresses_of<const Side>(opened);
  const FoundCases found = find_cases(sides, options, contender_pattern);
  std::vector<Case> cases = in_shard(found.cases, options.project.shard);
  support::print_line(found.description);
  if (cases.size() < found.cases.size())
    support::print_line(fmt::format("This shard has {}.", counted(cases.size(), "case")));
  require_known_counters(sides, options.project, settings);

  const support::DeferInterrupts until_reports_are_written;
  for (Case& each : cases) each.metric = settings.metrics.front();
  ProcessRunner runner(sides, settings.timeout);
  measure(cases, runner, settings);
  // Lower is worse if any case found so, since a case whose rate is 0 cannot tell it is a rate.
  const Metric metric = std::ranges::max(mapped(cases, &Case::metric), {}, &Metric::lower_is_worse);
  const auto ranked = ranking::rank(cases, {metric, metric.is_exact(), settings.baseline});
  Context context = describe_machine_and_sides(sides);
  context.insert({{"command", options.command_line},
                  {"sides", support::list_in_words(mapped(opened, &Side::label))},
                  {"names", found.description}});
  publish(ranked, cases, context, runner.warnings(), options);
  if (!ranked.failed.empty()) return support::exit_finding;
  const auto has_rivals = [](const ranking::RankedCase& each) { return each.entries.size() > 1; };
  if (std::ranges::none_of(ranked.cases, has_rivals))
    throw std::runtime_error("no case has two contenders that were measured, so nothing is ranked");
  return support::exit_ok;
}

}  // namespace friends4::bench
