#include "sampler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace friends4::bench {
namespace {

using Samples = std::vector<Sample>;

// Short enough for the samples of a pair to meet the same noise.
constexpr double usual_sample_seconds = 0.0005;
constexpr double profiled_sample_seconds = 0.02;  // For some tens of stacks.
constexpr double longest_sample_for_set_up = 0.25;
// A new process has cold caches to make up for.
constexpr const char* process_sample_seconds = "0.004";

bool all_ran(const Samples& samples) {
  return std::ranges::all_of(
      samples, [](const Sample& each) { return each.series && !each.series->failure; });
}

std::int64_t iterations_on_each_thread(const Sample& sample) {
  return std::llround(sample.series->iterations / threads_of(sample.series->name));
}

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
double seconds_in_loop(const Sample& sample) { return sample.loop.seconds; }
double seconds_outside_loop(const Sample& sample) { return sample.seconds - sample.loop.seconds; }

// Every revision is built in one folder, so a file that is loaded from there is the same for all.
void require_own_libraries(const Side& side, const Worker& worker) {
  for (const LoadedCode& code : worker.loaded_code()) {
    for (const auto& shared : {side.built_from, side.built_from.parent_path() / "build"}) {
      if (!side.is_revision() || !code.file.string().starts_with(shared.string() + "/")) continue;
      throw std::runtime_error(
          fmt::format("{} loads {} by its full path, so each side would time the same file; load "
                      "it by its name",
                      side.label, code.file.filename().string()));
    }
  }
}

}  // namespace

Sampler::Sampler(std::vector<const Side*> sides, SampleLimits limits, Meter meter)
    : sides_(std::move(sides)), limits_(limits), meter_(meter) {}

void Sampler::begin_visit(std::size_t layout) {
  layout_ = layout;
  workers_.clear();
}

Samples Sampler::take(const std::string& name, std::size_t first) {
  if (workers_.empty() && can_be_workers_ != false) start_workers();
  if (!workers_.empty() && !without_worker_.contains(name)) {
    Samples samples = take_from_workers(name, first);
    // A `main` may register more benchmarks after its first call of the library. And where every
    // worker crashes, only a run in the usual way shows that the fault is the benchmark's.
    const auto is_unknown = [](const Sample& each) { return !each.series; };
    const auto has_crashed = [](const Sample& each) { return each.crashed; };
    if (std::ranges::none_of(samples, is_unknown) && !std::ranges::all_of(samples, has_crashed))
      return samples;
  }
  Samples samples = take_from_processes(name, first);
  if (all_ran(samples)) without_worker_.insert(name);
  return samples;
}

bool Sampler::processes_take_counts() {
  if (!processes_take_counts_)
    processes_take_counts_ =
        std::ranges::all_of(sides_, [](const Side* side) { return takes_iteration_counts(*side); });
  return *processes_take_counts_;
}

std::optional<SamplingRights> Sampler::sampling_rights() {
  if (workers_.empty() && can_be_workers_ != false) start_workers();
  if (workers_.empty()) return std::nullopt;
  return workers_.front()->sampling_rights();
}

void Sampler::start_workers() {
  warmed_up_.clear();
  for (const Side* side : sides_)
    workers_.push_back(std::make_unique<Worker>(side->command(layout_), meter_));
  for (std::size_t side = 0; side < sides_.size(); ++side) {
    if (!workers_[side]->wait_until_ready(limits_.for_next_run())) {
      workers_.clear();
      limits_.throw_if_out_of_time();
      can_be_workers_ = false;
      return;
    }
    require_own_libraries(*sides_[side], *workers_[side]);
  }
  can_be_workers_ = true;
}

Samples Sampler::take_from_workers(const std::string& name, std::size_t first) {
  if (!iterations_.contains(name)) return find_iterations(name);
  if (needs_warm_up_.contains(name) && warmed_up_.insert(name).second) {
    Samples warm_up = ask_workers(name, 1, first);
    if (!all_ran(warm_up)) return warm_up;
  }
  Samples samples = ask_workers(name, iterations_[name], first);
  // The library has gone on to reach a MinTime on one side. A count that is fixed cannot be raised.
  if (all_ran(samples) && !ran_the_same_iterations(samples) && !has_fixed_iterations(name)) {
    iterations_[name] = most_iterations(samples) * 5 / 4;
    workers_.clear();  // Or one would have more iterations behind it.
    start_workers();
    return workers_.empty() ? samples : ask_workers(name, iterations_[name], first);
  }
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
    if (long_enough || has_fixed_iterations(name)) break;
    iterations = std::llround(static_cast<double>(iterations) * std::min(growth, most_growth));
  }
  iterations_[name] = has_fixed_iterations(name) ? 1 : iterations;
  return ran_the_same_iterations(samples) ? samples : take_from_workers(name, 0);
}

Samples Sampler::ask_workers(const std::string& name, std::int64_t iterations, std::size_t first) {
  Samples samples = in_turn(first, [&](std::size_t side) {
    return workers_[side]->sample(name, iterations, limits_.for_next_run());
  });
  // All start again, so that they have the same past.
  if (!std::ranges::all_of(workers_, &Worker::is_alive)) workers_.clear();
  return samples;
}

Samples Sampler::take_from_processes(const std::string& name, std::size_t first) {
  std::vector<std::string> flags = flags_for(name, process_sample_seconds);
  const bool count_is_known = iterations_.contains(name);
  if (count_is_known) {
    flags = flags_for(name, fmt::format("{}x", iterations_[name]));
    flags.emplace(flags.begin(),
                  "--benchmark_min_warmup_time=0.000000001");  // One run, for lazy set-up.
  }
  Samples samples = in_turn(first, [&](std::size_t side) {
    return run_in_new_process(sides_[side]->command(layout_), name, flags, limits_.for_next_run());
  });
  if (count_is_known || !all_ran(samples) || has_fixed_iterations(name) || !processes_take_counts())
    return samples;
  iterations_[name] = most_iterations(samples);
  return take_from_processes(name, first);
}

Samples Sampler::in_turn(std::size_t first, const std::function<Sample(std::size_t)>& run) const {
  Samples samples(sides_.size());
  double longest_so_far = 0;
  for (std::size_t turn = 0; turn < sides_.size(); ++turn) {
    limits_.throw_if_out_of_time();
    const std::size_t side = (first + turn) % sides_.size();
    const Sample& sample = samples[side] = run(side);
    // The deadline must not hide a hang, where another side has shown how long the work takes.
    const bool surely_hung = turn > 0 && sample.seconds > std::max(1.0, 100 * longest_so_far);
    if (sample.timed_out && !surely_hung) limits_.throw_if_out_of_time();
    longest_so_far = std::max(longest_so_far, sample.seconds);
  }
  return samples;
}

}  // namespace friends4::bench
