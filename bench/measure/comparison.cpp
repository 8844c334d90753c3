#include "comparison.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bench/run/one_run.hpp"
#include "bench/stats/figures.hpp"
#include "core/support/installation.hpp"
#include "measuring.hpp"

namespace friends4::bench {
namespace {

void add_changes(Comparison& comparison, std::vector<Change> changes, const Metric& metric,
                 const Settings& settings) {
  for (Change& each : changes) {
    if (each.metric != metric) each.metric = metric;  // Else it keeps the direction that was found.
    each.threshold = settings.threshold_for(each.name, metric);
    comparison.changes.push_back(std::move(each));
  }
}

std::vector<Change> judge_saved(Comparison& comparison, const Results& before, const Results& after,
                                const std::vector<std::string>& names, const Metric& metric,
                                const Settings& settings) {
  std::map<std::string, std::pair<std::optional<Series>, std::optional<Series>>> by_name;
  for (const Series& series : before.series) by_name[series.name].first = series;
  for (const Series& series : after.series) by_name[series.name].second = series;
  std::vector<Change> changes;
  for (const std::string& name : names) {
    auto& [old_series, new_series] = by_name[name];
    Metric directed = metric;
    if (old_series && new_series && old_series->has_times() && new_series->has_times()) {
      comparison.answers_compared |=
          fail_on_other_checksum(*old_series, *new_series, settings.checksum);
      directed = with_direction(metric, {*old_series}, {*new_series});
    }
    apply_metric(directed, old_series, new_series);
    if (!old_series && !new_series) continue;
    const std::optional<Change> absence = judge_absence(name, old_series, new_series);
    changes.push_back(absence ? *absence
                              : judge_unpaired(*old_series, *new_series,
                                               settings.rules_for(name, metric, names.size())));
    changes.back().metric = directed;
  }
  return changes;
}

// With the side's names, which are all different.
Results saved_results(const Side& side) {
  Results results = *side.saved;
  for (std::size_t index = 0; index < side.names.size(); ++index)
    results.series[index].name = side.names[index];
  return results;
}

void compare_unpaired(Comparison& comparison, const Side& old_side, const Side& new_side,
                      const std::vector<std::string>& names, const Settings& settings) {
  if (const auto exact = std::ranges::find_if(settings.metrics, &Metric::is_exact);
      exact != settings.metrics.end())
    throw std::invalid_argument("a saved result has no " + exact->name +
                                "; name revisions or executables");
  const auto results_of = [&](const Side& side) {
    return side.saved ? saved_results(side) : repeat_alone(side, names, settings);
  };
  const Results before = results_of(old_side);
  const Results after = results_of(new_side);
  for (const Metric& metric : settings.metrics)
    add_changes(comparison, judge_saved(comparison, before, after, names, metric, settings), metric,
                settings);
  comparison.record_contexts(before.context, after.context);
  comparison.warnings.emplace_back(
      "This comparison is unpaired: the sides ran at different times, so a busier machine looks "
      "like slower code.");
}

std::vector<std::string> those_of(const Side& side, std::vector<std::string> names,
                                  bool wanted = true) {
  std::erase_if(names, [&](const std::string& name) { return side.has(name) != wanted; });
  return names;
}

void declare_same(Comparison& comparison, const std::vector<std::string>& names,
                  const Settings& settings) {
  std::vector<Change> changes;
  changes.reserve(names.size());
  for (const std::string& name : names) changes.push_back({name, Verdict::same, Estimate{}});
  for (const Metric& metric : settings.metrics) add_changes(comparison, changes, metric, settings);
  comparison.answers_compared = true;
  comparison.warnings.emplace_back(
      "The files of the two revisions are byte for byte the same, so nothing was run.");
}

void compare_programs(Comparison& comparison, const Side& old_side, const Side& new_side,
                      const std::vector<std::string>& names, const Settings& settings) {
  const std::vector<std::string> shared = those_of(old_side, those_of(new_side, names));
  // Equal programs would not be enough, since they may read other data.
  if (!settings.planted_factor && old_side.is_revision() &&
      old_side.command(0) == new_side.command(0))
    return declare_same(comparison, shared, settings);

  // Each part of the work has an equal share of the time that is left.
  const auto end = after_seconds(settings.seconds);
  const auto share_of_time = [&](std::size_t parts_left) {
    Settings share = settings;
    const support::Seconds left = end - support::Clock::now();
    if (settings.seconds > 0)
      share.seconds = std::max(left.count() / static_cast<double>(parts_left), 1e-6);
    return share;
  };
  std::size_t parts_left = settings.metrics.size();
  for (const auto& [side, other, verdict] : {std::tuple{&new_side, &old_side, Verdict::added},
                                             std::tuple{&old_side, &new_side, Verdict::removed}}) {
    const std::vector<std::string> own = those_of(*side, those_of(*other, names, false));
    add_changes(comparison, judge_one_sided(*side, verdict, own, share_of_time(2 + parts_left)),
                settings.metrics.front(), settings);
  }
  for (const Metric& metric : settings.metrics) {
    const Settings share = share_of_time(parts_left--);
    add_changes(comparison,
                metric.is_exact()
                    ? compare_exactly(comparison, old_side, new_side, shared, metric, share)
                    : compare_live(comparison, old_side, new_side, shared, metric, share),
                metric, settings);
  }
}

void warn_of_hidden_waiting(Comparison& comparison) {
  constexpr double least_wall_change = 0.25;  // Wall time is noisy.
  for (const Change& each : comparison.changes) {
    const double cpu_growth = std::max(each.change.value_or(Estimate{}).value, 0.0);
    const double beyond_cpu = (1 + each.wall_change) / (1 + cpu_growth) - 1;
    if (each.verdict == Verdict::slower || beyond_cpu < std::max(least_wall_change, each.threshold))
      continue;
    comparison.warnings.push_back(
        fmt::format("The wall time of {} changed by {}, which the CPU time does not show. It waits "
                    "longer, or the machine was busier.",
                    each.name, percent_text(each.wall_change)));
  }
}

void warn_of_unchecked_answers(Comparison& comparison, const std::string& checksum) {
  const auto was_measured = [](const Change& each) { return each.change.has_value(); };
  if (checksum.empty() || comparison.answers_compared ||
      std::ranges::none_of(comparison.changes, was_measured))
    return;
  comparison.warnings.push_back(
      fmt::format("No answers were compared: no benchmark has the counter '{}' for the same "
                  "iterations on both sides.",
                  checksum));
}

void say_what_whole_runs_may_miss(Comparison& comparison) {
  std::vector<const Change*> passed;
  for (const Change& each : comparison.changes) {
    if (each.verdict == Verdict::same && !std::isnan(each.late_bound)) passed.push_back(&each);
  }
  if (passed.empty()) return;
  const Change& widest = *std::ranges::max(passed, {}, &Change::late_bound);
  comparison.warnings.push_back(fmt::format(
      "In what is the same, the whole runs could have missed a late slowdown of up to {:.0f}%{}.",
      std::ceil(100 * std::max(widest.late_bound, widest.threshold)),
      passed.size() > 1 ? " (" + label_of(widest.name, widest.metric) + ")" : ""));
}

void say_what_is_open(Comparison& comparison) {
  const auto unmeasured = std::ranges::count(comparison.changes, Gap::out_of_time, &Change::gap);
  if (support::is_interrupted()) {
    comparison.warnings.emplace_back("The run was interrupted. This is what was known by then.");
    return;
  }
  if (unmeasured > 0) {
    comparison.warnings.push_back(fmt::format(
        "The time was too short for {}. Raise --seconds, or split the suite with --shard.",
        counted(unmeasured, "benchmark")));
  }
  const auto hardest = std::ranges::max_element(comparison.changes, {}, &Change::shortfall);
  if (hardest != comparison.changes.end() && hardest->shortfall > 0)
    comparison.warnings.push_back(fmt::format("To settle what is unsure, {}.", hardest->remark));
}

}  // namespace

void Comparison::record_contexts(const Context& before, const Context& after) {
  for (const std::string key :
       {"cpu", "host_name", "num_cpus", "cpu_scaling_enabled", "instruction_set", "compiler",
        "build_type", "library_build_type", "library_version", "seed"}) {
    if (!before.contains(key) || !after.contains(key)) continue;
    const bool differs = before.at(key) != after.at(key);
    const std::string values =
        differs ? fmt::format("{} in OLD, {} in NEW", before.at(key), after.at(key))
                : after.at(key);
    if (differs)
      warnings.push_back(fmt::format("The machines or builds differ in {}: {}.", key, values));
    // How Google Benchmark itself was built would only be taken for how the code was.
    if (differs || key != "library_build_type") context[key] = values;
  }
}

Context origin_of(const Sides& sides) {
  Context origin{{"cpu", describe_machine().at("cpu")}};
  std::vector<std::string> compilers;
  for (const Side* side : sides) {
    if (side->is_revision() && std::ranges::count(compilers, side->compiler) == 0)
      compilers.push_back(side->compiler);
  }
  if (compilers.empty()) return origin;
  origin["compiler"] = support::list_in_words(compilers);
  if (const std::string flags = support::variable_or("CXXFLAGS", ""); !flags.empty())
    origin["cxxflags"] = flags;
  return origin;
}

Comparison compare(const Side& old_side, const Side& new_side,
                   const std::vector<std::string>& names, const Settings& settings) {
  Comparison comparison{old_side.label, new_side.label,
                        settings.usual_threshold(settings.metrics.front())};
  comparison.paired = !old_side.saved && !new_side.saved;
  if (comparison.paired) {
    comparison.context = origin_of({&old_side, &new_side});
    compare_programs(comparison, old_side, new_side, names, settings);
  } else {
    compare_unpaired(comparison, old_side, new_side, names, settings);
  }
  std::ranges::stable_sort(comparison.changes, {}, [](const Change& each) {
    return std::pair(each.verdict, each.change ? -each.change->value : 0);
  });
  warn_of_hidden_waiting(comparison);
  warn_of_unchecked_answers(comparison, settings.checksum);
  say_what_whole_runs_may_miss(comparison);
  say_what_is_open(comparison);
  return comparison;
}

}  // namespace friends4::bench
