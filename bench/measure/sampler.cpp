#include "sampler.hpp"

#include <numeric>
#include <set>

#include "admission.hpp"

namespace friends4::bench {
namespace {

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

// A counter may be worked out from the wall clock, which a shared core would slow.
Manner manner_of(const Case* of) {
  return of->metric.is_counter() ? Manner::in_turn : Manner::on_one_core;
}

}  // namespace

void Sampler::make_first_runs(const std::vector<Case*>& cases, double deadline) {
  // The sides go one after the other, so each pays only once for a set-up that benchmarks share.
  std::multimap<std::size_t, std::pair<Case*, Contender*>> by_side;
  for (Case* of : cases) {
    for (Contender* each : of->running()) by_side.emplace(each->side, std::pair(of, each));
  }
  for (const auto& [side, entry] : by_side) {
    const auto [of, each] = entry;
    if (runner_.now() >= deadline) throw OutOfTime();
    runner_.set_deadline((runner_.now() + deadline) / 2);
    try {
      admit_all(*of, {each}, {runner_.first_run(*each)});
    } catch (const OutOfTime&) {
      each->drop(Status::out_of_time, "a first run took over half of the time that was left");
    }
  }
  runner_.set_deadline(deadline);
  runner_.begin_invocation();
}

void Sampler::prepare(Case& of) {
  const Contenders group = of.running();
  if (group.size() < 2) return;
  const std::int64_t brief = std::ranges::min(mapped(group, [&](const Contender* each) {
    return std::max<std::int64_t>(runner_.first_run(*each).iterations_on_each_thread(), 1);
  }));
  // Without an agent each sample is a cold process, and must be long enough to make up for that.
  for (const Contender* each : group) {
    if (!runner_.traits(*each).takes_agent) lengthen(each->benchmark, brief);
  }
  if (of.metric.is_counter()) {
    std::vector<std::vector<CounterRun>> runs(group.size());
    for (const std::int64_t iterations : {brief, 2 * brief, brief, 2 * brief}) {
      const Samples samples = sample_exactly(of, group, iterations);
      if (samples.empty()) return prepare(of);  // One was dropped, so it starts again.
      for (std::size_t index = 0; index < group.size(); ++index)
        runs[index].push_back(runs_with_counter(*samples[index].series, of.metric.name).at(0));
    }
    of.metric = with_kind_of_counter(of.metric, runs);
  }
  // The contenders of a ranking seldom get equal iterations, so they run once with the same count
  // to compare their checksums. A higher count covers more inputs.
  if (settings_.checksum.empty() || of.first_is_reference) return;
  if (sample_exactly(of, group, brief > 1 ? 16 * brief : 1).empty()) prepare(of);
}

Samples Sampler::sample(Case& of, const Contenders& group) {
  for (;;) {
    const Requests requests = requests_for(group);
    Samples samples = run(of, group, requests);
    if (samples.empty() || keep_pace(group, requests, samples)) return samples;
  }
}

Samples Sampler::observe(Case& of, const Contenders& group) {
  Samples samples = sample(of, group);
  if (!samples.empty()) record(of, group, samples, &Observations::invocations);
  return samples;
}

std::int64_t Sampler::observe_full_runs(const std::vector<Case*>& cases,
                                        std::vector<Contenders> groups) {
  for (Contenders& group : groups) std::ranges::shuffle(group, random_);
  const auto requests = mapped(groups, std::bind_front(&Sampler::full_requests_for, this));
  const Manner manner = std::ranges::min(mapped(cases, manner_of));
  std::int64_t fewest = std::numeric_limits<std::int64_t>::max();
  for (std::size_t index = 0; const Samples& samples : runner_.run_in_full(requests, manner)) {
    Case& of = *cases[index];
    const Contenders& group = groups[index++];
    if (!admit_all(of, group, samples)) continue;
    record(of, group, samples, &Observations::full_runs);
    for (const Sample& each : samples) fewest = std::min(fewest, each.iterations_on_each_thread());
  }
  return fewest;
}

Samples Sampler::sample_exactly(Case& of, const Contenders& group, std::int64_t iterations) {
  const Length length = Length::exactly(iterations);
  const auto request = [&](const Contender* each) { return Request{each, length}; };
  return run(of, group, mapped(group, request));
}

void Sampler::lengthen(const std::string& benchmark, std::int64_t iterations) {
  Pace& pace = paces_[benchmark];
  if (iterations <= pace.iterations) return;
  pace.iterations = iterations;
  pace.loop_seconds = INFINITY;
}

// Contenders of about the same speed get the same iterations. If one ran once and another twice,
// the second would gain from a warm cache in every invocation.
Requests Sampler::requests_for(const Contenders& group) {
  constexpr double seconds_for_repetitions = 0.02;
  std::vector<std::int64_t> counts =
      mapped(group, [&](const Contender* each) { return paces_[each->benchmark].iterations; });
  std::ranges::sort(counts);
  return mapped(group, [&](const Contender* each) {
    const Pace& pace = paces_[each->benchmark];
    std::int64_t iterations = pace.iterations;
    for (const std::int64_t count : counts) {
      if (count > iterations && count <= 2 * iterations) iterations = count;
    }
    const double fitting = seconds_for_repetitions / (pace.loop_seconds + pace.set_up_seconds);
    const int wanted = std::max(static_cast<int>(std::min(fitting, 1e3)), pace.starts_cold ? 2 : 1);
    return Request{each, Length::exactly(iterations, std::min(wanted, plan_.most_repetitions))};
  });
}

// Google Benchmark multiplies the iterations by 10 until a trial takes a tenth of its default
// 0.5 s. Starting with a trial of just over that length skips the shorter ones.
Requests Sampler::full_requests_for(const Contenders& group) {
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

// Runs the requests in a random order, and checks the results. Returns none if one was dropped.
Samples Sampler::run(Case& of, const Contenders& group, const Requests& requests) {
  std::vector<std::size_t> order(group.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, random_);
  const auto in_order = mapped(order, [&](std::size_t index) { return requests[index]; });
  Samples samples(group.size());
  for (auto index = order.begin(); Sample & sample : runner_.sample(in_order, manner_of(&of)))
    samples[*index++] = std::move(sample);
  if (!admit_all(of, group, samples)) return {};
  const auto results = mapped(samples, [](const Sample& each) { return &*each.series; });
  check_answers(of, group, results, settings_);
  if (!std::ranges::all_of(group, &Contender::is_running)) samples.clear();
  return samples;
}

// Drops the contenders whose sample is unusable, and returns whether all remain. Also updates the
// case's time spent, its throughput, and the clock by which all its contenders are judged.
bool Sampler::admit_all(Case& of, const Contenders& group, const Samples& samples) {
  for (std::size_t index = 0; Contender * each : group) {
    const Sample& sample = samples[index++];
    of.seconds += sample.seconds / static_cast<double>(sample.shared_core ? group.size() : 1);
    const std::optional<Series>& series = sample.series;
    if (!admit(*each, series, of.metric) || !of.metric.is_time()) continue;
    if (each == &of.contenders.back()) of.throughput = throughput_of(*series);
    if (series->by_wall_clock) of.clocks = Clocks::wall;
    const bool needs_both = !series->wall_times.empty() && runner_.traits(*each).needs_wall_clock();
    if (of.clocks == Clocks::cpu && needs_both) of.clocks = Clocks::both;
  }
  return std::ranges::all_of(group, &Contender::is_running);
}

// Returns true if the samples were long enough, and otherwise raises the iterations for a retry.
// The slowest side sets the count. Its loop should last at least as long as its set-up.
bool Sampler::keep_pace(const Contenders& group, const Requests& requests, const Samples& samples) {
  constexpr double longest_for_set_up = 0.25;
  constexpr double most_growth = 30;
  constexpr std::int64_t most_iterations = 1'000'000'000;
  std::map<std::string, std::pair<double, std::int64_t>> longest_loops;  // Seconds and iterations.
  std::set<std::string> cold;
  bool kept = true;
  for (std::size_t index = 0; index < group.size(); ++index) {
    const Sample& sample = samples[index];
    const std::string& benchmark = group[index]->benchmark;
    double& set_up = paces_[benchmark].set_up_seconds;
    set_up = std::min(set_up, sample.loop.set_up_seconds);
    const std::vector<double>& times = sample.series->times;
    if (times.size() > 1 && times.front() > 1.25 * sample.time()) cold.insert(benchmark);
    const bool is_fixed = has_fixed_iterations(sample.series->name);
    const std::int64_t asked = is_fixed ? most_iterations : requests[index].length.iterations;
    const std::int64_t ran = sample.iterations_on_each_thread();
    const bool ran_far_more = !is_fixed && 4 * ran > 5 * asked;
    // For a MinTime the library runs more than it is asked to. The other sides must do so too.
    if (ran_far_more && runner_.traits(*group[index]).takes_agent) {
      lengthen(benchmark, ran);
      kept = false;
    }
    longest_loops[benchmark] =
        std::max(longest_loops[benchmark], {sample.seconds_in_loop(), asked});
  }
  if (!kept) return false;
  for (const auto& [benchmark, longest] : longest_loops) {
    const auto [seconds, iterations] = longest;
    Pace& pace = paces_[benchmark];
    pace.loop_seconds = std::min(pace.loop_seconds, seconds);
    pace.starts_cold = cold.contains(benchmark);
    const double wanted = std::clamp(pace.set_up_seconds, plan_.loop_seconds, longest_for_set_up);
    const double growth = std::min(wanted / seconds, most_growth);
    if (growth < 1.5 || iterations >= most_iterations) continue;
    lengthen(benchmark, std::llround(static_cast<double>(iterations) * growth));
    kept = false;
  }
  return kept;
}

// Appends the samples' costs. It first pads with NAN, so that equal indices mean one invocation.
void Sampler::record(Case& of, const Contenders& group, const Samples& samples,
                     std::vector<double> Observations::*kind) const {
  std::size_t earlier = 0;
  for (const Contender& each : of.contenders)
    earlier = std::max(earlier, (each.costs.*kind).size());
  for (std::size_t index = 0; index < group.size(); ++index) {
    Contender& contender = *group[index];
    const double factor = contender.side > 0 ? settings_.planted_factor.value_or(1) : 1;
    const auto add = [&](Observations& to, double cost) {
      (to.*kind).resize(earlier, NAN);
      (to.*kind).push_back(factor * cost);
    };
    add(contender.costs, cost_in(samples[index], of.metric));
    add(contender.wall_times, wall_time_in(samples[index]));
  }
}

}  // namespace friends4::bench
