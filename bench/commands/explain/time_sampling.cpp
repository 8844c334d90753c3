// Samples the stacks of both sides in pairs, at native speed.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "bench/measure/budget.hpp"
#include "bench/measure/trial.hpp"
#include "core/support/mapped.hpp"
#include "explain.hpp"

namespace friends4::bench {
namespace {

constexpr std::size_t most_batches = 32;

/// The nanoseconds in each stack, over some samples of one side.
using StackTimes = std::map<std::vector<CodeAddress>, double>;

struct RawBatch {
  StackTimes before = {};
  StackTimes after = {};
  std::vector<double> old_times = {};  // For each iteration.
  std::vector<double> ratios = {};
};

struct RawProfile {
  Trial trial;
  std::vector<RawBatch> batches = {};
  std::optional<std::int64_t> whole_iterations = {};  // Once its samples are that long.
  std::optional<std::int64_t> next_iterations = {};   // Only where the set-up is slow.
  double set_up_seconds = 0;
};

// Where the set-up is slow, no run can be spared for finding the iterations. So each sample tells
// those of the next.
Samples take_samples(Sampler& sampler, RawProfile& profile, std::size_t first) {
  constexpr double wanted_nanoseconds = 0.15e9;
  const std::string& name = profile.trial.name();
  const auto iterations_after = [&](const Samples& last) {
    const auto times = mapped(last, [](const Sample& each) { return time_of(*each.series); });
    return std::llround(std::ceil(std::min(wanted_nanoseconds / std::ranges::max(times), 1e9)));
  };
  const Samples& first_run = sampler.plain_runs().first_run(name);
  if (!std::ranges::all_of(first_run, has_slow_set_up)) return sampler.take(name, first);
  // A single iteration that the compiler has emptied would promise too many.
  const std::int64_t iterations =
      profile.next_iterations.value_or(std::min(iterations_after(first_run), 1'000'000LL));
  Samples samples = sampler.take_exactly(name, iterations, first);
  if (all_ran(samples)) profile.next_iterations = iterations_after(samples);
  return samples;
}

// Returns the sample's CPU time for each iteration. The library's figure is finer than the stacks',
// but it will do only if it covers the same time.
double add_stacks(StackTimes& times, const Sample& sample, bool kernel_is_sampled) {
  double all = 0;
  for (const StackSample& stack : sample.loop.stacks) {
    times[stack.frames] += stack.nanoseconds;
    all += stack.nanoseconds;
  }
  if (kernel_is_sampled && !sample.series->by_wall_clock) return time_of(*sample.with_helpers());
  return all / std::max(sample.loop.iterations, 1.0);
}

void sample_batch(Sampler& sampler, RawProfile& profile, std::size_t visit) {
  constexpr double batch_seconds = 0.15;
  RawBatch batch;
  double seconds = 0;
  for (std::size_t pair = 0; seconds < batch_seconds; ++pair) {
    const Samples samples = take_samples(sampler, profile, (visit + pair) % 2);
    const Sample& before = samples.front();
    const Sample& after = samples.back();
    const Pair times{before.with_helpers(), after.with_helpers()};
    profile.whole_iterations ? profile.trial.add_whole(times)
                             : profile.trial.add_short(visit, times);
    if (!profile.trial.is_open()) return;
    seconds += before.seconds + after.seconds;
    if (after.loop.seconds > 0) profile.set_up_seconds = after.seconds - after.loop.seconds;
    const bool kernel_is_sampled = sampler.sampling_rights().value_or(SamplingRights()).with_kernel;
    const double old_time = add_stacks(batch.before, before, kernel_is_sampled);
    const double new_time = add_stacks(batch.after, after, kernel_is_sampled);
    if (old_time == 0 || new_time == 0) continue;
    batch.old_times.push_back(old_time);
    batch.ratios.push_back(new_time / old_time);
  }
  profile.trial.end_visit();
  if (!batch.ratios.empty() && !batch.before.empty() && !batch.after.empty())
    profile.batches.push_back(std::move(batch));
}

// Where a whole run changes otherwise than the start of the loop, all of it must be sampled.
void follow_whole_run(Sampler& sampler, RawProfile& profile) {
  constexpr double least_difference = 0.05;
  const std::string& name = profile.trial.name();
  std::vector<WholeRun> runs{{name}};
  sampler.plain_runs().run_whole(runs);
  const Samples& whole = runs.front().samples;
  profile.trial.add_whole({.before = whole.front().series,
                           .after = whole.back().series,
                           .shared_core = runs.front().shared_core});
  if (!profile.trial.is_open() || profile.batches.empty()) return;
  // With one side there is no ratio, so the times themselves must agree, and they are far noisier.
  const bool is_alone = whole.size() == 1;
  const auto short_ratios = mapped(profile.batches, [&](const RawBatch& batch) {
    return median(is_alone ? batch.old_times : batch.ratios);
  });
  const double whole_ratio =
      time_of(*whole.back().series) / (is_alone ? 1 : time_of(*whole.front().series));
  const double noise = is_alone ? 8 : runs.front().shared_core ? 1 : 3;
  if (std::abs(whole_ratio / median(short_ratios) - 1) < noise * least_difference) return;
  profile.whole_iterations = sampler.lengthen(name, whole);
  profile.batches.clear();
}

// Returns whether any benchmark wanted a batch.
bool sample_visit(Sampler& sampler, std::vector<RawProfile>& profiles, std::size_t visit,
                  Budget& budget) {
  bool any = false;
  sampler.begin_visit(visit);
  for (RawProfile& profile : profiles) {
    if (visit == fewest_batches && profile.trial.is_open() && !profile.next_iterations)
      follow_whole_run(sampler, profile);
    const std::size_t fewest_visits = (profile.whole_iterations ? 3 : 1) * fewest_batches;
    const bool has_time = budget.spent() < budget.seconds() || visit < fewest_visits;
    if (!has_time || !profile.trial.is_open()) continue;
    sample_batch(sampler, profile, visit);
    any = true;
  }
  return any;
}

// From the benchmark's own function inwards.
std::vector<std::string> flame_stack(const std::vector<CodeAddress>& frames,
                                     const SourceMap& source_map) {
  std::vector<std::string> functions;
  for (const CodeAddress& frame : frames)
    std::ranges::move(source_map.functions_at(frame), std::back_inserter(functions));
  const auto is_worker = [](const std::string& name) { return name.ends_with("run_benchmark"); };
  functions.erase(std::ranges::find_if(functions, is_worker), functions.end());
  while (functions.size() > 1 && functions.back().starts_with("benchmark::")) functions.pop_back();
  std::ranges::reverse(functions);
  return functions;
}

// The outermost first. What a library does is charged to the last, which called it.
std::vector<Place> own_stack(const std::vector<CodeAddress>& frames, SourceMap& source_map) {
  std::vector<Place> places;
  for (const CodeAddress& frame : frames)
    std::ranges::copy(source_map.own_places(frame), std::back_inserter(places));
  std::ranges::reverse(places);
  if (!places.empty()) return places;
  const std::string innermost =
      source_map.functions_at(frames.empty() ? CodeAddress() : frames.front()).front();
  return {{{innermost, innermost}}};
}

// The parts come from all the stacks. The total comes from medians, which one slow sample cannot
// move.
TimeShares to_shares(const StackTimes& times, double total, SourceMap& source_map, Sampled& seen) {
  double sampled = 0;
  for (const auto& [frames, nanoseconds] : times) sampled += nanoseconds;
  TimeShares shares{total};
  for (const auto& [frames, nanoseconds] : times) {
    const double time = total * nanoseconds / sampled;
    const std::vector<Place> places = own_stack(frames, source_map);
    const Place& place = places.back();
    shares.stacks[flame_stack(frames, source_map)] += time;
    shares.own_stacks[mapped(places, [](const Place& each) { return each.function.key; })] += time;
    shares.functions[place.function.key] += time;
    seen.names[place.function.key] = place.function.name;
    if (!frames.empty() && !source_map.own_places(frames.front()).empty())
      seen.instructions[{std::filesystem::path(frames.front().file).filename(),
                         frames.front().address}] += time;
    if (!place.line) continue;
    shares.lines[place.line->key] += time;
    seen.names[place.line->key] = place.line->name;
  }
  return shares;
}

std::set<CodeAddress> addresses_in(const std::vector<RawProfile>& profiles,
                                   StackTimes RawBatch::*times) {
  std::set<CodeAddress> addresses;
  for (const RawProfile& profile : profiles) {
    for (const RawBatch& batch : profile.batches) {
      for (const auto& [frames, nanoseconds] : batch.*times)
        addresses.insert(frames.begin(), frames.end());
    }
  }
  return addresses;
}

ProfilePair to_profiles(const RawProfile& raw, SourceMap& old_map, SourceMap& new_map) {
  TimeProfile profile{.timing = raw.trial.conclude(),
                      .whole_iterations = raw.whole_iterations,
                      .set_up_seconds = raw.set_up_seconds};
  for (const RawBatch& batch : raw.batches) {
    const double old_total = median(batch.old_times);
    profile.batches.push_back(
        {to_shares(batch.before, old_total, old_map, profile.before),
         to_shares(batch.after, old_total * median(batch.ratios), new_map, profile.after)});
  }
  return {.benchmark = raw.trial.name(), .time = std::move(profile)};
}

void warn_of_what_is_missed(const std::optional<SamplingRights>& rights,
                            std::vector<std::string>& warnings) {
  std::string paranoia = "unknown";
  std::ifstream("/proc/sys/kernel/perf_event_paranoid") >> paranoia;
  const std::string way_out = fmt::format(
      "kernel.perf_event_paranoid is {}: run 'sudo sysctl kernel.perf_event_paranoid=1'", paranoia);
  if (!rights) {
    warnings.emplace_back(
        "Time was not sampled, since no agent could be attached. Compare revisions, or link "
        "Google Benchmark as a shared library.");
  } else if (rights->error != 0) {
    warnings.push_back(
        fmt::format("Time was not sampled, since the kernel refused perf_event_open ({}). {}. It "
                    "also needs Linux 5.13, and in a container CAP_PERFMON.",
                    std::strerror(rights->error), way_out));
  } else if (!rights->with_kernel) {
    warnings.push_back(fmt::format("Time within system calls was not sampled. {}.", way_out));
  }
}

}  // namespace

std::vector<ProfilePair> sample_time(Sampler& sampler, const std::vector<std::string>& names,
                                     const Settings& settings, std::vector<std::string>& warnings) {
  std::vector<RawProfile> raw = mapped(names, [&](const std::string& name) {
    return RawProfile{Trial(name, settings.rules_for(name, Metric(), names.size()), most_batches)};
  });

  Budget budget(names, settings);
  sampler.set_limits(limits_from_now(settings));
  unless_stopped([&] {
    for (std::size_t visit = 0; visit < most_batches; ++visit) {
      if (!sample_visit(sampler, raw, visit, budget)) break;
      const std::optional<SamplingRights> rights = sampler.sampling_rights();
      if (visit == 0) warn_of_what_is_missed(rights, warnings);
      // Where the kernel refuses, the samples still time the whole benchmark.
      if ((!rights || rights->error != 0) && visit == 2 * fewest_batches) break;
    }
    return true;
  });

  const support::SetInterruptAside to_say_what_is_known;
  const Side& old_side = *sampler.sides().front();
  const Side& new_side = *sampler.sides().back();
  SourceMap old_map(old_side, new_side, addresses_in(raw, &RawBatch::before));
  SourceMap new_map(new_side, old_side, addresses_in(raw, &RawBatch::after));
  return mapped(raw, [&](const RawProfile& each) { return to_profiles(each, old_map, new_map); });
}

}  // namespace friends4::bench
