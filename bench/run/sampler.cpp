#include "sampler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace friends4::bench {
namespace {

// Short enough for the samples of a pair to meet the same noise.
constexpr double usual_sample_seconds = 0.0005;
constexpr double profiled_sample_seconds = 0.02;  // For some tens of stacks.
constexpr double longest_sample_for_set_up = 0.25;

bool ran_the_same_iterations(const Samples& samples) {
  const auto counts = std::ranges::minmax(samples, {}, iterations_on_each_thread);
  return iterations_on_each_thread(counts.min) == iterations_on_each_thread(counts.max);
}

std::int64_t most_iterations(const Samples& samples) {
  return iterations_on_each_thread(std::ranges::max(samples, {}, iterations_on_each_thread));
}

double longest_seconds(const Samples& samples) {
  return std::ranges::max(samples, {}, &Sample::seconds).seconds;
}
// The worker may not have seen the loop.
double seconds_in_loop(const Sample& sample) {
  return sample.loop.seconds > 0 ? sample.loop.seconds : sample.seconds;
}
double seconds_outside_loop(const Sample& sample) {
  return sample.seconds - seconds_in_loop(sample);
}

// The library would report just that, and more samples would take the time of other benchmarks.
bool one_iteration_is_a_whole_run(const Sample& sample) {
  constexpr double usual_min_nanoseconds = 0.5e9;
  const Series& series = *sample.series;
  return !series.times.empty() && series.times.front() > usual_min_nanoseconds;
}

}  // namespace

Sampler::Sampler(Sides sides, SampleLimits limits, Meter meter)
    : sides_(std::move(sides)),
      limits_(limits),
      meter_(meter),
      plain_runs_(sides_, limits, /*spares_set_up=*/meter == Meter::stacks) {}

void Sampler::set_limits(SampleLimits limits) {
  limits_ = limits;
  plain_runs_.set_limits(limits);
}

void Sampler::begin_visit(std::size_t layout) {
  layout_ = layout;
  end_workers();
}

Samples Sampler::take(const std::string& name, std::size_t first) {
  const Samples& first_run = plain_runs_.first_run(name);
  if (!all_ran(first_run)) return first_run;
  if (sampled_.insert(name).second && meter_ == Meter::none &&
      std::ranges::any_of(first_run, one_iteration_is_a_whole_run))
    return first_run;

  Habits& habits = plain_runs_.habits(name);
  if (!habits.takes_agent) return take_from_processes(name, first);
  Samples samples = take_from_workers(name, first);
  // It ran by itself, so the fault may be a lock that the other side holds.
  if (all_ran(samples) || std::exchange(habits.needs_solitude, true)) return samples;
  end_workers();
  return take_from_workers(name, first);
}

Samples Sampler::take_exactly(const std::string& name, std::int64_t iterations, std::size_t first) {
  iterations_[name] = iterations;
  Samples samples = take(name, first);
  iterations_.erase(name);
  return samples;
}

std::int64_t Sampler::lengthen(const std::string& name, const Samples& whole) {
  needs_warm_up_.insert(name);
  const std::uint64_t fewest =
      iterations_on_each_thread(std::ranges::min(whole, {}, iterations_on_each_thread));
  iterations_[name] = static_cast<std::int64_t>(std::bit_floor(std::max<std::uint64_t>(fewest, 1)));
  return iterations_[name];
}

bool Sampler::processes_take_counts() {
  if (!processes_take_counts_)
    processes_take_counts_ =
        std::ranges::all_of(sides_, [](const Side* side) { return takes_iteration_counts(*side); });
  return *processes_take_counts_;
}

bool Sampler::is_fixed_on_any_side(const std::string& name) const {
  return std::ranges::any_of(plain_runs_.sides_of(name), [&](const Side* side) {
    return has_fixed_iterations(side->listed.at(name).name);
  });
}

// False if they do not start side by side, as when `main` takes a lock.
bool Sampler::start_workers(const std::string& name) {
  if (!start_side_by_side_) return false;
  const std::size_t running = workers_.size();
  for (const Side* side : plain_runs_.sides_of(name)) {
    const std::pair key(side, side->listed.at(name).file);
    if (!workers_.contains(key))
      workers_.try_emplace(key, side->command_for(name, layout_), meter_);
  }
  if (workers_.size() == running) return true;
  const support::Seconds ample(2 + 10 * longest_seconds(plain_runs_.first_run(name)));
  start_side_by_side_ = std::ranges::all_of(workers_, [&](auto& worker) {
    return worker.second.wait_until_ready(std::min(ample, limits_.for_next_run()));
  });
  sampling_rights_ = workers_.begin()->second.sampling_rights();
  if (!start_side_by_side_) end_workers();
  limits_.throw_if_out_of_time();
  return start_side_by_side_;
}

void Sampler::end_workers() {
  for (auto& [side, worker] : workers_) worker.dismiss();
  workers_.clear();
  warmed_up_.clear();
}

Samples Sampler::take_from_workers(const std::string& name, std::size_t first) {
  if (!iterations_.contains(name)) return find_iterations(name);
  const bool keeps_workers = !plain_runs_.habits(name).needs_solitude;
  Samples warm_up;
  if (keeps_workers && needs_warm_up_.contains(name) && warmed_up_.insert(name).second) {
    warm_up = ask_workers(name, 1, first);
    if (!all_ran(warm_up)) return warm_up;
  }
  Samples samples = ask_workers(name, iterations_[name], first);
  // The library has gone on to reach a MinTime on one side. A count that is fixed cannot be raised.
  if (all_ran(samples) && !ran_the_same_iterations(samples) && !is_fixed_on_any_side(name)) {
    iterations_[name] = most_iterations(samples) * 5 / 4;
    end_workers();  // Or one would have more iterations behind it.
    return ask_workers(name, iterations_[name], first);
  }
  for (std::size_t side = 0; side < warm_up.size(); ++side)
    samples[side].set_up_seconds = warm_up[side].seconds;
  return samples;
}

// All sides run each trial, so that a benchmark that depends on its past has the same one on each.
Samples Sampler::find_iterations(const std::string& name) {
  constexpr double most_growth = 30;
  warmed_up_.insert(name);
  Samples samples = ask_workers(name, 1, 0);
  if (!all_ran(samples)) return samples;
  const double cold_seconds = longest_seconds(samples);
  std::int64_t iterations = most_iterations(samples);
  double wanted_seconds = 0;
  for (;;) {
    samples = ask_workers(name, iterations, 0);
    if (!all_ran(samples)) return samples;
    if (wanted_seconds == 0) {
      const double set_up =
          seconds_outside_loop(std::ranges::min(samples, {}, seconds_outside_loop));
      wanted_seconds = std::clamp(
          set_up, meter_ == Meter::stacks ? profiled_sample_seconds : usual_sample_seconds,
          longest_sample_for_set_up);
      // A MinTime is long enough to hide any set-up.
      const bool was_cold = cold_seconds - longest_seconds(samples) > wanted_seconds / 5;
      if (was_cold && min_seconds_of(name) == 0) needs_warm_up_.insert(name);
    }
    const double growth =
        wanted_seconds / seconds_in_loop(std::ranges::max(samples, {}, seconds_in_loop));
    iterations = std::max(iterations, most_iterations(samples));
    const bool long_enough = growth < 1.5 || iterations >= 1'000'000'000;
    if (long_enough || is_fixed_on_any_side(name)) break;
    iterations = std::llround(static_cast<double>(iterations) * std::min(growth, most_growth));
  }
  iterations_[name] = iterations;
  return ran_the_same_iterations(samples) ? samples : take_from_workers(name, 0);
}

Samples Sampler::ask_workers(const std::string& name, std::int64_t iterations, std::size_t first) {
  Habits& habits = plain_runs_.habits(name);
  if (!habits.needs_solitude && !start_workers(name)) habits.needs_solitude = true;
  Samples samples = in_turn(plain_runs_.sides_of(name), first, limits_, [&](const Side& side) {
    if (habits.needs_solitude) return ask_worker_of_its_own(side, name, iterations);
    const Listed& benchmark = side.listed.at(name);
    return workers_.at({&side, benchmark.file})
        .sample(benchmark, iterations, plain_runs_.core_for(name), limits_.for_next_run());
  });
  // All start again, so that they have the same past.
  if (!std::ranges::all_of(workers_, [](const auto& each) { return each.second.is_alive(); }))
    end_workers();
  return samples;
}

Sample Sampler::ask_worker_of_its_own(const Side& side, const std::string& name,
                                      std::int64_t iterations) {
  const auto began = support::Clock::now();
  const Listed& benchmark = side.listed.at(name);
  const std::optional<int> core = plain_runs_.core_for(name);
  Worker worker(side.command_for(name, layout_), meter_);
  if (!worker.wait_until_ready(limits_.for_next_run())) {
    limits_.throw_if_out_of_time();
    return {Series{.name = name, .failure = "the program started once, but not again"}};
  }
  sampling_rights_ = worker.sampling_rights();
  Sample sample = worker.sample(benchmark, 1, core, limits_.for_next_run());  // For lazy set-up.
  if (sample.ran()) sample = worker.sample(benchmark, iterations, core, limits_.for_next_run());
  sample.seconds = support::Seconds(support::Clock::now() - began).count();
  return sample;
}

Samples Sampler::take_from_processes(const std::string& name, std::size_t first) {
  without_worker_.insert(name);
  // The slowest side's count, since it may be slower by any factor.
  const Samples& first_run = plain_runs_.first_run(name);
  iterations_.emplace(
      name, iterations_on_each_thread(std::ranges::min(first_run, {}, iterations_on_each_thread)));
  const bool is_counted = !is_fixed_on_any_side(name) && processes_take_counts();
  return in_turn(plain_runs_.sides_of(name), first, limits_, [&](const Side& side) {
    const Listed& benchmark = side.listed.at(name);
    std::vector<std::string> flags =
        flags_for(benchmark, is_counted ? fmt::format("{}x", iterations_[name]) : brief_min_time);
    // One run, for lazy set-up.
    if (is_counted) flags.emplace(flags.begin(), "--benchmark_min_warmup_time=0.000000001");
    support::Command start = side.command_for(name, layout_);
    start.core = plain_runs_.core_for(name);
    return run_in_new_process(start, benchmark, flags, limits_.for_next_run());
  });
}

}  // namespace friends4::bench
