#include "comparison.hpp"

#include <fmt/format.h>

#include "engine.hpp"

namespace friends4::bench {
namespace {

// Makes a case for each benchmark and metric. A benchmark that one side lacks gets only one case.
std::vector<Case> cases_for(const Sides& sides, const std::vector<std::string>& names,
                            const Settings& settings) {
  std::vector<Case> cases;
  for (const Metric& metric : settings.metrics) {
    for (const std::string& name : names) {
      const bool is_shared = sides.front()->has(name) && sides.back()->has(name);
      if (!is_shared && metric != settings.metrics.front()) continue;
      cases.push_back({.parts = {name},
                       .contenders = {{.name = "OLD", .benchmark = name, .side = 0},
                                      {.name = "NEW", .benchmark = name, .side = 1}},
                       .metric = metric,
                       .first_is_reference = true});
    }
  }
  return cases;
}

void compare_paired(Comparison& comparison, std::vector<Case>& cases, const Sides& sides,
                    const Settings& settings) {
  comparison.context = describe_machine_and_sides(sides);
  ProcessRunner runner(sides, settings.timeout);
  measure(cases, runner, settings);
  for (const Case& each : cases) {
    if (std::optional<Change> change = change_of_case(each, sides.back()->has(each.name())))
      comparison.changes.push_back(std::move(*change));
  }
  if (!std::ranges::all_of(settings.metrics, &Metric::is_exact))
    comparison.layouts = shared_layouts(sides);
  comparison.record_contexts(runner.context_of(0), runner.context_of(1));
  std::ranges::move(runner.warnings(), std::back_inserter(comparison.warnings));
}

}  // namespace

void Comparison::record_contexts(const Context& before, const Context& after) {
  for (const std::string key :
       {"cpu", "host_name", "num_cpus", "cpu_scaling_enabled", "instruction_set", "compiler",
        "build_type", "library_build_type", "library_version", "seed"}) {
    if (!before.contains(key) || !after.contains(key)) continue;
    const bool differs = before.at(key) != after.at(key);
    const bool is_private = key == "host_name";  // A report may be public.
    const std::string values =
        differs ? fmt::format("{} in OLD, {} in NEW", before.at(key), after.at(key))
                : after.at(key);
    const std::string fact = is_private ? key : fmt::format("{}: {}", key, values);
    if (differs) warnings.push_back(fmt::format("The machines or builds differ in {}.", fact));
    // Readers would mistake the build type of Google Benchmark itself for that of their code.
    const bool would_mislead = key == "library_build_type" && !differs;
    if (!is_private && !would_mislead) context[key] = values;
  }
}

Comparison compare(const Side& old_side, const Side& new_side,
                   const std::vector<std::string>& names, const Settings& settings) {
  Comparison comparison{.old_label = old_side.label,
                        .new_label = new_side.label,
                        .threshold = settings.usual_threshold(settings.metrics.front()),
                        .paired = !old_side.saved && !new_side.saved,
                        .old_title = old_side.title(),
                        .new_title = new_side.title()};
  const Sides sides{&old_side, &new_side};
  std::vector<Case> cases = cases_for(sides, names, settings);
  const auto add_changes = comparison.paired ? compare_paired : compare_unpaired;
  add_changes(comparison, cases, sides, settings);
  // Sort by the worst verdict, then by whether the row blocks the gate, then by the worst change.
  std::ranges::stable_sort(comparison.changes, {}, [](const Change& each) {
    return std::tuple(each.verdict, !each.blocks_gate(), each.estimate ? -each.estimate->value : 0);
  });

  if (!settings.checksum.empty() && std::ranges::none_of(cases, &Case::answers_compared) &&
      std::ranges::any_of(comparison.changes, &Change::was_measured)) {
    comparison.warnings.push_back(
        fmt::format("No answers were compared: no benchmark has the counter '{}' for the same "
                    "iterations on both sides.",
                    settings.checksum));
  }
  if (support::is_interrupted())
    comparison.warnings.emplace_back("The run was interrupted. This is what was known by then.");
  return comparison;
}

}  // namespace friends4::bench
