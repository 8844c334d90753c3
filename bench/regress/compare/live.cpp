#include "live.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bench/report/figures.hpp"
#include "budget.hpp"
#include "pairing.hpp"

namespace friends4::bench {
namespace {

std::optional<std::vector<Sample>> try_to_take(Sampler& sampler, const std::string& name,
                                               std::size_t first) {
  return unless_stopped([&] { return sampler.take(name, first); });
}

/// Takes the pairs, and keeps what the sides say of themselves.
struct PairSource {
  Sampler sampler;
  const Metric& metric;
  const Settings& settings;
  bool& answers_compared;
  Context old_context = {};
  Context new_context = {};

  std::optional<Pair> take(const std::string& name, bool old_first) {
    auto samples = try_to_take(sampler, name, old_first ? 0 : 1);
    if (!samples) return std::nullopt;
    Sample& before = samples->front();
    Sample& after = samples->back();
    if (old_context.empty()) old_context = before.context;
    if (new_context.empty()) new_context = after.context;
    // Both sides list it, so it has not been removed or added.
    if (before.series.has_value() != after.series.has_value())
      (before.series ? after : before).series = {.name = name,
                                                 .failure = "it is listed, but does not run"};
    if (before.series)
      answers_compared |= fail_on_other_checksum(*before.series, *after.series, settings.checksum);
    if (!before.series) return Pair();
    Pair pair{metric.applied_to(*before.series), metric.applied_to(*after.series),
              before.seconds + after.seconds};
    if (pair.after && settings.planted_factor) plant_slowdown(*pair.after);
    return pair;
  }

  void plant_slowdown(Series& series) const {
    for (double& time : series.times) time *= *settings.planted_factor;
    for (double& time : series.wall_times) time *= *settings.planted_factor;
    if (series.aggregates) series.aggregates->mean *= *settings.planted_factor;
  }
};

void warn_of_weaker_method(Comparison& comparison, PairSource& source, const Side& old_side,
                           const Side& new_side) {
  if (const std::size_t count = source.sampler.without_worker().size(); count > 0) {
    comparison.warnings.push_back(fmt::format(
        "For {} each sample was a new process, which is slower and less sure{}: no worker could be "
        "attached. Compare revisions, or link Google Benchmark as a shared library.",
        counted(count, "benchmark"),
        source.sampler.processes_take_counts() ? ""
                                               : ", and the sides chose their own iterations"));
  }
  const auto lacks_layouts = [](const Side& side) {
    return side.is_revision() && side.layouts.empty();
  };
  if (lacks_layouts(old_side) || lacks_layouts(new_side)) {
    comparison.warnings.emplace_back(
        "Without lld, with link-time optimisation, or with a link that lld cannot do, a side has "
        "one layout, whose luck can pass for a change.");
  }
}

void append_repetition(Series& series, const Series& next) {
  series.failure = next.failure;
  series.times.insert(series.times.end(), next.times.begin(), next.times.end());
  series.wall_times.insert(series.wall_times.end(), next.wall_times.begin(), next.wall_times.end());
  for (const auto& [name, values] : next.counters)
    series.counters[name].insert(series.counters[name].end(), values.begin(), values.end());
}

}  // namespace

std::vector<Change> judge_one_sided(const Side& side, Verdict verdict,
                                    const std::vector<std::string>& names,
                                    const Settings& settings) {
  Sampler sampler({&side}, limits_from_now(settings));
  std::vector<Change> changes;
  for (const std::string& name : names) {
    const auto samples = try_to_take(sampler, name, 0);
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
  comparison.layouts =
      std::max<std::size_t>(std::min(old_side.layouts.size(), new_side.layouts.size()), 1);
  Budget budget(names, settings);
  PairSource source{Sampler({&old_side, &new_side}, budget.limits()), metric, settings,
                    comparison.answers_compared};
  PairingPlan plan{
      .begin_visit = [&](std::size_t layout) { source.sampler.begin_visit(layout); },
      .take_pair = std::bind_front(&PairSource::take, &source),
      .rules_for =
          [&](const std::string& name) { return settings.rules_for(name, metric, names.size()); },
      .now = [&] { return budget.spent(); },
      .seconds = budget.seconds(),
      .layouts = comparison.layouts > 1 ? comparison.layouts : usual_layouts};
  if (!budget.is_firm()) plan.announce_overtime = std::bind_front(&Budget::extend, &budget);
  std::vector<Change> changes = compare_in_pairs(names, plan);

  comparison.record_contexts(source.old_context, source.new_context);
  warn_of_weaker_method(comparison, source, old_side, new_side);
  return changes;
}

Results repeat_alone(const Side& side, const std::vector<std::string>& names,
                     const Settings& settings) {
  constexpr std::size_t repetitions = 32;
  Budget budget(names, settings);
  Sampler sampler({&side}, budget.limits());
  Results results;
  for (const std::string& name : names) {
    if (side.has(name)) results.series.push_back({name});
  }
  for (std::size_t layout = 0; layout < repetitions; ++layout) {
    if (layout > 1 && budget.spent() >= budget.seconds()) break;
    sampler.begin_visit(layout);
    for (Series& series : results.series) {
      if (series.failure) continue;
      const auto samples = try_to_take(sampler, series.name, 0);
      if (!samples) return results;
      const Sample& sample = samples->front();
      if (!sample.series) continue;
      if (results.context.empty()) results.context = sample.context;
      if (layout == 0) series = *sample.series;
      if (layout > 0) append_repetition(series, *sample.series);
    }
  }
  std::erase_if(results.series,
                [](const Series& series) { return !series.has_times() && !series.failure; });
  return results;
}

}  // namespace friends4::bench
