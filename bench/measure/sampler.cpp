#include "sampler.hpp"

#include <numeric>
#include <set>

#include "admission.hpp"

namespace friends4::bench {
namespace {

constexpr std::int64_t most_iterations = 1'000'000'000;

double cost_in(const Sample& sample, const Metric& metric) {
  if (!metric.is_counter()) return sample.time();
  return metric.cost_of(median(sample.series->counters.at(metric.name)), sample.series->iterations);
}

// Returns NAN if the sides shared a core, since each one's wall time then includes the others'.
double wall_time_in(const Sample& sample) {
  const Series& series = *sample.series;
  if (series.by_wall_clock || series.wall_times.empty()) return sample.time();
  return sample.shared_core ? NAN : std::ranges::min(series.wall_times);
}

// A counter may be worked out from the wall clock, so its contenders must not share a core.
Scheduling scheduling_for(const Case* task) {
  return task->metric.is_counter() ? Scheduling::in_turn : Scheduling::on_one_core;
}

}  // namespace

void Sampler::make_first_runs(const std::vector<Case*>& cases, double deadline) {
  // Run the sides one after the other, so each pays only once for a set-up that benchmarks share.
  std::multimap<std::size_t, std::pair<Case*, Contender*>> by_side;
  for (Case* task : cases) {
    for (Contender* each : task->running()) by_side.emplace(each->side, std::pair(task, each));
  }
  for (const auto& [side, entry] : by_side) {
    const auto [task, contender] = entry;
    if (runner_.now() >= deadline) throw OutOfTime();
    runner_.set_deadline((runner_.now() + deadline) / 2);
    try {
      keep_or_drop_all(*task, {contender}, {runner_.first_run(*contender)});
    } catch (const OutOfTime&) {
      contender->drop(Status::out_of_time, "a first run took over half of the time that was left");
    }
  }
  runner_.set_deadline(deadline);
  runner_.begin_invocation();
}

void Sampler::prepare(Case& task) {
  const Contenders group = task.running();
  if (group.size() < 2) return;
  // The fewest iterations of any first run, which is just long enough to make up for a cold start.
  const std::int64_t brief = std::ranges::min(mapped(group, [&](const Contender* each) {
    return std::max<std::int64_t>(runner_.first_run(*each).iterations_on_each_thread(), 1);
  }));
  // Without an agent every sample has a cold start, so each needs at least that many iterations.
  for (const Contender* each : group) {
    if (!runner_.traits(*each).can_use_agent) lengthen(each->benchmark, brief);
  }
  if (task.metric.is_counter()) {  // Vary the iterations, to see if it is a total or a rate.
    std::vector<std::vector<CounterRun>> runs(group.size());
    for (const std::int64_t iterations : {brief, 2 * brief, brief, 2 * brief}) {
      const Samples samples = sample_exactly(task, group, iterations);
      if (samples.empty()) return prepare(task);  // A contender was dropped, so start again.
      for (std::size_t index = 0; index < group.size(); ++index)
        runs[index].push_back(runs_with_counter(*samples[index].series, task.metric.name).at(0));
    }
    task.metric = infer_counter_kind(task.metric, runs);
  }
  // Checksums are compared in any sample with equal iterations, which a ranking's contenders seldom
  // get. So take one such sample here, and a long one, to cover more inputs.
  if (settings_.checksum.empty() || task.first_is_reference) return;
  const bool any_dropped = sample_exactly(task, group, brief > 1 ? 16 * brief : 1).empty();
  if (any_dropped) prepare(task);
}

Samples Sampler::sample(Case& task, const Contenders& group) {
  for (;;) {
    const Requests requests = sample_requests(group);
    Samples samples = run(task, group, requests);
    if (samples.empty() || tune_pace(group, requests, samples)) return samples;
  }
}

Samples Sampler::observe(Case& task, const Contenders& group) {
  Samples samples = sample(task, group);
  if (!samples.empty()) record(task, group, samples, &Observations::invocations);
  return samples;
}

std::int64_t Sampler::observe_full_runs(const std::vector<Case*>& cases,
                                        std::vector<Contenders> groups) {
  for (Contenders& group : groups) std::ranges::shuffle(group, random_);
  const auto requests = mapped(groups, std::bind_front(&Sampler::full_run_requests, this));
  // `in_turn` is the lesser value, so it applies to all the cases if any needs it.
  const Scheduling scheduling = std::ranges::min(mapped(cases, scheduling_for));
  std::int64_t fewest = std::numeric_limits<std::int64_t>::max();
  for (std::size_t index = 0; const Samples& samples : runner_.run_in_full(requests, scheduling)) {
    Case& task = *cases[index];
    const Contenders& group = groups[index++];
    if (!keep_or_drop_all(task, group, samples)) continue;
    record(task, group, samples, &Observations::full_runs);
    for (const Sample& each : samples) fewest = std::min(fewest, each.iterations_on_each_thread());
  }
  return fewest;
}

Samples Sampler::sample_exactly(Case& task, const Contenders& group, std::int64_t iterations) {
  const Length length = Length::exactly(iterations);
  const auto request = [&](const Contender* each) { return Request{each, length}; };
  return run(task, group, mapped(group, request));
}

void Sampler::lengthen(const std::string& benchmark, std::int64_t iterations) {
  Pace& pace = paces_[benchmark];
  if (iterations <= pace.iterations) return;
  pace.iterations = iterations;
  pace.loop_seconds = INFINITY;  // It was measured with the old iterations.
}

// Chooses each contender's iterations and repetitions for one sample.
Requests Sampler::sample_requests(const Contenders& group) {
  constexpr double seconds_for_repetitions = 0.02;
  std::vector<std::int64_t> counts =
      mapped(group, [&](const Contender* each) { return paces_[each->benchmark].iterations; });
  std::ranges::sort(counts);
  return mapped(group, [&](const Contender* each) {
    const Pace& pace = paces_[each->benchmark];
    // Adopt a rival's count if it is at most twice ours. If one ran 1 iteration and the other 2,
    // the second would gain from a warm cache in every invocation.
    std::int64_t iterations = pace.iterations;
    for (const std::int64_t count : counts) {
      if (count > iterations && count <= 2 * iterations) iterations = count;
    }
    const double that_fit = seconds_for_repetitions / (pace.loop_seconds + pace.set_up_seconds);
    const double wanted = std::max(that_fit, pace.starts_cold ? 2.0 : 1.0);  // One must be warm.
    const int repetitions = static_cast<int>(std::min<double>(wanted, plan_.most_repetitions));
    return Request{each, Length::exactly(iterations, repetitions)};
  });
}

// Chooses the iterations that each full run tries first. Google Benchmark would start at 1, and
// multiply by 10 until a try takes 0.05 s. Starting just above that length skips the shorter tries.
Requests Sampler::full_run_requests(const Contenders& group) {
  constexpr double first_try_seconds = 0.06;
  std::map<std::string, double> slowest;  // Seconds for one iteration, by benchmark.
  for (const Contender* each : group) {
    const Pace& pace = paces_[each->benchmark];
    slowest[each->benchmark] =
        std::max({slowest[each->benchmark], runner_.first_run(*each).time() / 1e9,
                  pace.loop_seconds / static_cast<double>(pace.iterations)});
  }
  return mapped(group, [&](const Contender* each) {
    const auto iterations = std::llround(first_try_seconds / slowest[each->benchmark]);
    return Request{each, Length::full(std::max(iterations, 1LL))};
  });
}

// Runs the requests in a random order, and checks them. Returns nothing if a contender is dropped.
Samples Sampler::run(Case& task, const Contenders& group, const Requests& requests) {
  std::vector<std::size_t> order(group.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, random_);
  const auto shuffled = mapped(order, [&](std::size_t index) { return requests[index]; });
  Samples samples(group.size());  // In the order of `group` again.
  for (auto slot = order.begin(); Sample & sample : runner_.sample(shuffled, scheduling_for(&task)))
    samples[*slot++] = std::move(sample);
  if (!keep_or_drop_all(task, group, samples)) return {};
  const auto results = mapped(samples, [](const Sample& each) { return &*each.series; });
  drop_wrong_checksums(task, group, results, settings_);
  if (!std::ranges::all_of(group, &Contender::is_running)) samples.clear();
  return samples;
}

// Drops the contenders whose sample is unusable, and returns whether all remain. Also updates the
// case's time spent, its throughput, and the clock by which all its contenders are judged.
bool Sampler::keep_or_drop_all(Case& task, const Contenders& group, const Samples& samples) {
  for (std::size_t index = 0; Contender * each : group) {
    const Sample& sample = samples[index++];
    task.seconds += sample.seconds / static_cast<double>(sample.shared_core ? group.size() : 1);
    const std::optional<Series>& series = sample.series;
    if (!keep_or_drop(*each, series, task.metric) || !task.metric.is_time()) continue;
    if (each == &task.contenders.back()) task.throughput = throughput_of(*series);
    if (series->by_wall_clock) task.clocks = Clocks::wall;
    const bool needs_both = !series->wall_times.empty() && runner_.traits(*each).needs_wall_clock();
    if (task.clocks == Clocks::cpu && needs_both) task.clocks = Clocks::both;
  }
  return std::ranges::all_of(group, &Contender::is_running);
}

// Learns each benchmark's pace from its samples. Returns true if they were long enough to keep.
// Otherwise it has raised the iterations, and the caller must sample again.
bool Sampler::tune_pace(const Contenders& group, const Requests& requests, const Samples& samples) {
  std::map<std::string, std::pair<double, std::int64_t>> longest_loops;  // Seconds and iterations.
  std::set<std::string> started_cold;
  bool can_keep = true;
  for (std::size_t index = 0; index < group.size(); ++index) {
    const Sample& sample = samples[index];
    const std::string& benchmark = group[index]->benchmark;
    double& set_up = paces_[benchmark].set_up_seconds;
    set_up = std::min(set_up, sample.loop.set_up_seconds);
    const std::vector<double>& times = sample.series->times;
    if (times.size() > 1 && times.front() > 1.25 * sample.time()) started_cold.insert(benchmark);
    // Fixed iterations cannot be raised, so they count as being at the limit.
    const bool is_fixed = has_fixed_iterations(sample.series->name);
    const std::int64_t asked = is_fixed ? most_iterations : requests[index].length.iterations;
    const std::int64_t ran = sample.iterations_on_each_thread();
    // With a MinTime the library runs more than it is asked to. The other sides must match that.
    const bool ran_a_quarter_more = !is_fixed && 4 * ran > 5 * asked;
    if (ran_a_quarter_more && runner_.traits(*group[index]).can_use_agent) {
      lengthen(benchmark, ran);
      can_keep = false;
    }
    longest_loops[benchmark] =
        std::max(longest_loops[benchmark], {sample.seconds_in_loop(), asked});
  }
  if (!can_keep) return false;
  for (const auto& [benchmark, longest] : longest_loops) {
    paces_[benchmark].starts_cold = started_cold.contains(benchmark);
    if (lengthen_if_too_short(benchmark, longest.first, longest.second)) can_keep = false;
  }
  return can_keep;
}

// Raises the iterations if the loop is far shorter than the plan asks, or than its own set-up.
// Returns whether it did. `seconds` is what the slowest side's loop took for `iterations`.
bool Sampler::lengthen_if_too_short(const std::string& benchmark, double seconds,
                                    std::int64_t iterations) {
  constexpr double longest_wanted = 0.25;
  constexpr double least_growth = 1.5;
  constexpr double most_growth = 30;
  Pace& pace = paces_[benchmark];
  pace.loop_seconds = std::min(pace.loop_seconds, seconds);
  const double wanted = std::clamp(pace.set_up_seconds, plan_.loop_seconds, longest_wanted);
  const double growth = std::min(wanted / seconds, most_growth);
  if (growth < least_growth || iterations >= most_iterations) return false;
  lengthen(benchmark, std::llround(static_cast<double>(iterations) * growth));
  return true;
}

// Appends the samples' costs to each contender's `list`: its invocations or its full runs. One that
// sat out earlier runs is first padded with NAN, so that equal indices mean the same run.
void Sampler::record(Case& task, const Contenders& group, const Samples& samples,
                     std::vector<double> Observations::*list) const {
  std::size_t earlier_runs = 0;
  for (const Contender& each : task.contenders)
    earlier_runs = std::max(earlier_runs, (each.costs.*list).size());
  for (std::size_t index = 0; index < group.size(); ++index) {
    Contender& contender = *group[index];
    const double factor = contender.side > 0 ? settings_.planted_factor.value_or(1) : 1;
    const auto add = [&](Observations& to, double cost) {
      (to.*list).resize(earlier_runs, NAN);
      (to.*list).push_back(factor * cost);
    };
    add(contender.costs, cost_in(samples[index], task.metric));
    add(contender.wall_times, wall_time_in(samples[index]));
  }
}

}  // namespace friends4::bench
