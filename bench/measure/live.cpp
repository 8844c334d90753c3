#include <fmt/format.h>

#include <algorithm>

#include "bench/stats/figures.hpp"
#include "budget.hpp"
#include "measuring.hpp"
#include "pairing.hpp"

namespace friends4::bench {
namespace {

/// Takes the pairs, and keeps what the sides say of themselves.
struct PairSource {
  Sampler sampler;
  const Metric& metric;
  const Settings& settings;
  bool& answers_compared;
  Context old_context = {};
  Context new_context = {};
  std::map<std::string, Metric> directed_metrics = {};  // By benchmark.
  std::size_t whole_runs = 0;

  std::optional<Pair> take_short(const std::string& name, bool old_first) {
    return unless_stopped([&] {
      if (!directed_metrics.contains(name))
        directed_metrics[name] = find_direction(sampler, name, metric);
      Samples samples = sampler.take(name, old_first ? 0 : 1);
      Sample& before = samples.front();
      Sample& after = samples.back();
      if (old_context.empty()) old_context = before.context;
      if (new_context.empty()) new_context = after.context;
      if (before.series && after.series)
        answers_compared |=
            fail_on_other_checksum(*before.series, *after.series, settings.checksum);
      Pair pair = to_pair(name, before.with_helpers(), after.with_helpers(),
                          before.seconds + after.seconds);
      pair.set_up_seconds = before.set_up_seconds + after.set_up_seconds;
      return pair;
    });
  }

  std::vector<Pair> take_whole(const std::vector<std::string>& names) {
    std::vector<WholeRun> runs;
    runs.reserve(names.size());
    for (const std::string& name : names)
      runs.push_back({.name = name, .layout = whole_runs++, .seat = runs.size()});
    const auto measure = [&] {
      // A counter may be worked out from the wall clock.
      sampler.plain_runs().run_whole(runs, /*may_share_core=*/metric.is_time());
      std::vector<Pair> pairs;
      for (const WholeRun& run : runs) {
        const Sample& before = run.samples.front();
        const Sample& after = run.samples.back();
        const double seconds = run.shared_core ? std::max(before.seconds, after.seconds)
                                               : before.seconds + after.seconds;
        pairs.push_back(to_pair(run.name, before.series, after.series, seconds));
        pairs.back().shared_core = run.shared_core;
      }
      return pairs;
    };
    return unless_stopped(measure).value_or(std::vector<Pair>());
  }

  Pair to_pair(const std::string& name, std::optional<Series> before, std::optional<Series> after,
               double seconds) {
    // Both sides list it, so it has not been removed or added.
    if (before.has_value() != after.has_value())
      (before ? after : before) = {.name = name, .failure = "it is listed, but does not run"};
    apply_metric(directed_metrics.at(name), before, after);
    if (after && settings.planted_factor) plant_slowdown(*after);
    const Habits& habits = sampler.plain_runs().habits(name);
    return {std::move(before), std::move(after), seconds, habits.needs_wall_clock(),
            /*had_new_processes=*/!habits.keeps_workers()};
  }

  void plant_slowdown(Series& series) const {
    for (double& time : series.times) time *= *settings.planted_factor;
    for (double& time : series.wall_times) time *= *settings.planted_factor;
    if (series.aggregates) series.aggregates->mean *= *settings.planted_factor;
  }
};

void append_repetition(Series& series, const Series& next) {
  series.failure = next.failure;
  series.times.insert(series.times.end(), next.times.begin(), next.times.end());
  series.wall_times.insert(series.wall_times.end(), next.wall_times.begin(), next.wall_times.end());
  for (const auto& [name, values] : next.counters)
    series.counters[name].insert(series.counters[name].end(), values.begin(), values.end());
}

}  // namespace

std::vector<std::string> warnings_of_weaker_method(Sampler& sampler) {
  std::vector<std::string> warnings;
  if (const std::size_t count = sampler.without_worker(); count > 0) {
    warnings.push_back(fmt::format(
        "For {} each sample was a new process, which is slower and less sure{}: no agent could be "
        "attached. Compare revisions, or link Google Benchmark as a shared library.",
        counted(count, "benchmark"),
        sampler.processes_take_counts() ? "" : ", and the sides chose their own iterations"));
  }
  const auto lacks_layouts = [](const Side* side) {
    return side->is_revision() && side->layouts.empty();
  };
  if (std::ranges::any_of(sampler.sides(), lacks_layouts)) {
    warnings.emplace_back(
        "Without lld, with link-time optimisation, or with a link that lld cannot do, a side has "
        "one layout, whose luck can pass for a change.");
  }
  for (const Side* side : sampler.sides()) {
    for (const std::string& warning : side->warnings)
      warnings.push_back(fmt::format("Of {}: {}", side->label, warning));
  }
  return warnings;
}

std::vector<Change> judge_one_sided(const Side& side, Verdict verdict,
                                    const std::vector<std::string>& names,
                                    const Settings& settings) {
  PlainRuns runs({&side}, limits_from_now(settings));
  std::vector<Change> changes;
  for (const std::string& name : names) {
    const auto samples = unless_stopped([&] { return runs.first_run(name); });
    const std::optional<Series> series = samples ? samples->front().series : Series{name};
    if (!series) continue;
    changes.push_back(verdict == Verdict::added ? *judge_absence(name, std::nullopt, series)
                                                : Change{name, verdict});
  }
  return changes;
}

std::vector<Change> compare_live(Comparison& comparison, const Side& old_side, const Side& new_side,
                                 const std::vector<std::string>& names, const Metric& metric,
                                 const Settings& settings) {
  comparison.layouts = shared_layouts({&old_side, &new_side});
  Budget budget(names, settings);
  PairSource source{Sampler({&old_side, &new_side}, limits_from_now(settings)), metric, settings,
                    comparison.answers_compared};
  const PairingPlan plan{
      .take_pair = std::bind_front(&PairSource::take_short, &source),
      .take_whole_runs = std::bind_front(&PairSource::take_whole, &source),
      .rules_for =
          [&](const std::string& name) { return settings.rules_for(name, metric, names.size()); },
      .timetable = budget.timetable(source.sampler)};
  std::vector<Change> changes = compare_in_pairs(names, plan);
  for (Change& each : changes)
    each.metric = source.directed_metrics.emplace(each.name, metric).first->second;

  comparison.record_contexts(source.old_context, source.new_context);
  std::ranges::move(warnings_of_weaker_method(source.sampler),
                    std::back_inserter(comparison.warnings));
  return changes;
}

Results repeat_alone(const Side& side, std::vector<std::string> names, const Settings& settings) {
  constexpr std::size_t fewest_repetitions = 3;
  constexpr std::size_t most_repetitions = 32;
  std::erase_if(names, [&](const std::string& name) { return !side.has(name); });
  Budget budget(names, settings);
  PlainRuns runs({&side}, limits_from_now(settings));
  Results results;
  for (const std::string& name : names) results.series.push_back({name});
  const auto repeat_each = [&](std::size_t layout) {
    for (std::size_t index = 0; index < names.size(); ++index) {
      Series& series = results.series[index];
      if (series.failure) continue;
      std::vector<WholeRun> run{{names[index], layout}};
      runs.run_whole(run, /*may_share_core=*/false);
      const Sample& sample = run.front().samples.front();
      if (results.context.empty()) results.context = sample.context;
      if (!sample.series) continue;
      if (layout == 0) series = *sample.series;
      series.name = names[index];
      if (layout > 0) append_repetition(series, *sample.series);
    }
    return budget.spent() < budget.seconds() || layout + 1 < fewest_repetitions;
  };
  for (std::size_t layout = 0; layout < most_repetitions; ++layout) {
    if (!unless_stopped([&] { return repeat_each(layout); }).value_or(false)) break;
  }
  return results;
}

}  // namespace friends4::bench
