#include <fmt/format.h>

#include <algorithm>

#include "measuring.hpp"

namespace friends4::bench {
namespace {

bool has_counter(const Side& side, const std::vector<std::string>& names,
                 const std::string& counter, double timeout) {
  PlainRuns runs({&side}, {support::Seconds(timeout)});
  return std::ranges::any_of(names, [&](const std::string& name) {
    if (!side.has(name)) return false;
    const std::optional<Series> series =
        side.saved ? side.saved->find(side.listed.at(name)) : runs.first_run(name).front().series;
    return series && series->counters.contains(counter);
  });
}

// The library's JSON does not mark a rate. But noise moves a rate, and not its product with the
// time. Nothing if the counter did not move.
std::optional<bool> moves_as_rate(const std::string& counter, const std::vector<Series>& runs) {
  std::vector<double> values;
  std::vector<double> products;
  for (const Series& run : runs) {
    if (!run.counters.contains(counter) || !run.has_times()) continue;
    const std::vector<double>& own = run.counters.at(counter);
    for (std::size_t index = 0; index < own.size(); ++index) {
      values.push_back(std::log(own[index]));
      products.push_back(values.back() +
                         std::log(index < run.times.size() ? run.times[index] : time_of(run)));
    }
  }
  if (values.empty() || std::ranges::min(values) == std::ranges::max(values)) return std::nullopt;
  return summarise(products).deviation < summarise(values).deviation / 20;
}

}  // namespace

void require_known_counters(const Sides& sides, Project project, const Settings& settings) {
  project.shard.clear();  // Another shard may have it.
  const std::vector<std::string> names = select_benchmarks(sides, project);
  const auto require = [&](const std::string& counter, std::string_view way_out) {
    for (const Side* side : sides) {
      if (has_counter(*side, names, counter, settings.timeout)) return;
    }
    throw std::invalid_argument(
        fmt::format("no benchmark has a counter called '{}'; {}", counter, way_out));
  };
  if (!settings.checksum.empty()) require(settings.checksum, "--checksum '' compares no answers");
  for (const Metric& metric : settings.metrics) {
    if (metric.is_counter())
      require(metric.name,
              "the other metrics are time, instructions, allocations, bytes and peak-memory");
  }
}

Metric with_direction(Metric metric, const std::vector<Series>& old_runs,
                      const std::vector<Series>& new_runs) {
  if (!metric.is_counter() || metric.has_direction) return metric;
  std::vector<Series> all = old_runs;
  all.insert(all.end(), new_runs.begin(), new_runs.end());
  metric.lower_is_worse = moves_as_rate(metric.name, old_runs)
                              .value_or(moves_as_rate(metric.name, all).value_or(false));
  metric.has_direction = true;
  return metric;
}

Metric find_direction(Sampler& sampler, const std::string& name, const Metric& metric) {
  constexpr std::size_t enough_runs = 4;
  std::vector<Series> old_runs;
  std::vector<Series> new_runs;
  while (metric.is_counter() && !metric.has_direction && old_runs.size() < enough_runs) {
    const Samples samples = sampler.take(name, 0);
    if (!all_ran(samples) || !samples.front().series->counters.contains(metric.name)) break;
    old_runs.push_back(*samples.front().series);
    new_runs.push_back(*samples.back().series);
  }
  return with_direction(metric, old_runs, new_runs);
}

std::optional<Series> with_metric(const Metric& metric, const Series& series) {
  if (metric.is_time() || series.failure) return series;
  if (!series.counters.contains(metric.name)) return std::nullopt;
  Series costs{.name = series.name, .iterations = series.iterations};
  for (const double value : series.counters.at(metric.name)) {
    const std::string fault = std::isnan(value) ? "not a number" : value < 0 ? "negative" : "";
    if (!fault.empty())
      return Series{.name = series.name, .failure = "the counter " + metric.name + " is " + fault};
    costs.times.push_back(metric.as_cost(std::max(value, next_to_nothing)));
  }
  return costs;
}

void apply_metric(const Metric& metric, std::optional<Series>& before,
                  std::optional<Series>& after) {
  if (before) before = with_metric(metric, *before);
  if (!after) return;
  const std::string name = after->name;
  after = with_metric(metric, *after);
  if (!after && before && !before->failure)
    after = Series{.name = name, .failure = "it no longer has the counter " + metric.name};
}

}  // namespace friends4::bench
