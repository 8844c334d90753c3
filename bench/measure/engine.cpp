#include "engine.hpp"

#include <set>
#include <sstream>

#include "bench/report/figures.hpp"
#include "core/project/pattern.hpp"
#include "core/support/installation.hpp"
#include "core/support/terminal.hpp"
#include "schedule.hpp"

namespace friends4::bench {
namespace {

// Returns the change that link order alone may cause: 10% with one layout, and less when several
// are averaged. It affects only times and rates, and only contenders in different programs.
double layout_noise_in(const Case& task, const Sides& sides) {
  std::set<std::filesystem::path> programs;
  for (const Contender& each : task.contenders) programs.insert(sides[each.side]->files.at(0).path);
  const bool is_time_or_rate = task.metric.is_time() || task.metric.lower_is_worse;
  if (!is_time_or_rate || programs.size() == 1) return 0;
  return 0.1 / std::sqrt(static_cast<double>(shared_layouts(sides)));
}

std::vector<std::string> benchmarks_with_rivals(const std::vector<Case*>& cases) {
  std::vector<std::string> names;
  for (Case* task : cases) {
    const std::vector<std::string> running = mapped(task->running(), &Contender::benchmark);
    if (running.size() > 1)
      std::ranges::copy(std::set(running.begin(), running.end()), std::back_inserter(names));
  }
  return names;
}

void measure_noisy_cases(const std::vector<Case*>& cases, ProcessRunner& runner,
                         const Settings& settings) {
  for (Case* each : cases) each->rules.layout_noise = layout_noise_in(*each, runner.sides());
  const std::vector<std::string> benchmarks = benchmarks_with_rivals(cases);
  Budget budget = budget_for(benchmarks, settings);
  // --seconds limits all the measuring, so take off what the exact metrics have used.
  if (settings.seconds > 0)
    budget.usual = budget.limit = std::max(budget.limit - runner.now(), 1e-6);
  if (settings.progress)
    return observe_until_settled(cases, runner, settings, budget, settings.progress);
  if (!benchmarks.empty())
    support::note(fmt::format("Measuring {} for {}", counted(benchmarks.size(), "benchmark"),
                              budget_text(budget)));
  support::Progress progress;
  observe_until_settled(cases, runner, settings, budget, [&](double done) {
    progress.show(done, done < 1 ? "measuring" : "measuring the undecided benchmarks");
  });
}

// Whether the side reports the counter. Unless it is a saved result, this runs `names` to find out.
bool has_counter(const Side& side, const std::vector<std::string>& names,
                 const std::string& counter, double timeout) {
  const auto has_it = [&](const Series& series) { return series.counters.contains(counter); };
  if (side.saved) return std::ranges::any_of(side.saved->series, has_it);
  ProcessRunner runner({&side}, timeout);
  return std::ranges::any_of(names, [&](const std::string& name) {
    if (!side.has(name)) return false;
    const std::optional<Series>& series = runner.first_run({.name = "", .benchmark = name}).series;
    return series && has_it(*series);
  });
}

}  // namespace

void measure(std::vector<Case>& cases, ProcessRunner& runner, const Settings& settings) {
  settings.set_rules(cases);
  std::vector<Case*> exact;
  std::vector<Case*> timed;
  for (Case& task : cases) {
    for (Contender& each : task.contenders) {
      if (!runner.sides()[each.side]->has(each.benchmark))
        each.drop(Status::absent, "lacks the benchmark");
    }
    (task.metric.is_exact() ? exact : timed).push_back(&task);
  }
  if (!exact.empty() && !settings.progress)
    support::note("Counting in " + counted(benchmarks_with_rivals(exact).size(), "benchmark"));
  if (!exact.empty()) count_exactly(exact, runner, settings);
  if (!timed.empty()) measure_noisy_cases(timed, runner, settings);
  runner.begin_invocation();  // This ends the workers, so that none outlives the measuring.
}

void require_known_counters(const Sides& sides, Project project, const Settings& settings) {
  project.shard.clear();  // The counter may be in another shard.
  const std::vector<std::string> names = select_benchmarks(sides, project);
  const auto require = [&](const std::string& counter, std::string_view advice) {
    for (const Side* side : sides) {
      if (has_counter(*side, names, counter, settings.timeout)) return;
    }
    throw std::invalid_argument(
        fmt::format("no benchmark has a counter called '{}'; {}", counter, advice));
  };
  if (!settings.checksum.empty()) require(settings.checksum, "--checksum '' compares no answers");
  for (const Metric& metric : settings.metrics) {
    if (metric.is_counter())
      require(metric.name,
              "the other metrics are time, instructions, allocations, bytes and peak-memory");
  }
}

Context describe_machine_and_sides(const Sides& sides) {
  Context origin{{"cpu", describe_machine().at("cpu")}};
  std::vector<std::string> compilers;
  for (const Side* side : sides) {
    if (side->is_revision()) find_or_add(compilers, side->compiler);
  }
  if (compilers.empty()) return origin;
  origin["compiler"] = support::list_in_words(compilers);
  // Only the flags that affect speed are shown, since definitions and paths may be secrets.
  const Pattern bears_on_speed("^-(O|std=|stdlib=|DNDEBUG$|[fm][^/]*$)");
  std::istringstream flags(support::variable_or("CXXFLAGS", ""));
  for (std::string flag; flags >> flag;) {
    if (!bears_on_speed.selects({flag})) continue;
    std::string& shown = origin["cxxflags"];
    shown += (shown.empty() ? "" : " ") + flag;
  }
  return origin;
}

}  // namespace friends4::bench
