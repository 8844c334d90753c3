// Samples the stacks of both sides in pairs, at native speed.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <fstream>

#include "bench/measure/engine.hpp"
#include "bench/measure/sampler.hpp"
#include "core/support/mapped.hpp"
#include "core/support/terminal.hpp"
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
  Case* of;
  std::vector<RawBatch> batches = {};
  std::optional<std::int64_t> full_iterations = {};  // Once its samples are that long.

  [[nodiscard]] bool runs() const { return of->running().size() == of->contenders.size(); }
};

// Returns the sample's CPU time for each iteration. The library's figure is finer than the stacks',
// but it will do only if it covers the same time.
double add_stacks(StackTimes& times, const Sample& sample, bool kernel_is_sampled) {
  double all = 0;
  for (const CallStack& stack : sample.loop.stacks) {
    times[stack.frames] += stack.nanoseconds;
    all += stack.nanoseconds;
  }
  if (kernel_is_sampled && !sample.series->by_wall_clock) return sample.time();
  return all / std::max(sample.loop.iterations, 1.0);
}

void add_batch(RawProfile& profile, const std::vector<Samples>& rounds, bool kernel_is_sampled) {
  RawBatch batch;
  for (const Samples& round : rounds) {
    const Sample& after = round.back();
    const double old_time = add_stacks(batch.before, round.front(), kernel_is_sampled);
    const double new_time = add_stacks(batch.after, after, kernel_is_sampled);
    if (old_time == 0 || new_time == 0) continue;
    batch.old_times.push_back(old_time);
    batch.ratios.push_back(new_time / old_time);
  }
  if (!batch.ratios.empty() && !batch.before.empty() && !batch.after.empty())
    profile.batches.push_back(std::move(batch));
}

// The verdict, or else why a contender did not run.
Change timing_of(const Case& of) {
  if (of.contenders.size() > 1)
    return conclude(of, true).value_or(Change{.name = of.name(), .remark = "it does not run"});
  const Contender& alone = of.contenders.front();
  const bool lacks_time = alone.is_running() || alone.status == Status::out_of_time;
  return {.name = of.name(),
          .obstacle = lacks_time ? Obstacle::out_of_time : Obstacle::none,
          .remark = alone.why_out};
}

// Where a full run differs from the start of the loop, all of it must be sampled. One side has no
// ratio to show that, so there the times themselves must agree, and they are far noisier.
void follow_full_run(RawProfile& profile, Sampler& sampler) {
  Case& of = *profile.of;
  const bool is_alone = of.contenders.size() == 1;
  if (!is_alone && !timing_of(of).difference.rests_on(View::full_runs)) return;
  if (is_alone) sampler.observe(of, of.running());
  if (!profile.runs()) return;
  const std::int64_t iterations = sampler.observe_full_runs({&of}, {of.running()});
  const Observations& costs = of.contenders.front().costs;
  if (!profile.runs() ||
      (is_alone && std::abs(costs.usual_cost() / costs.invocations[0] - 1) < 0.4))
    return;
  profile.full_iterations = std::bit_floor(static_cast<std::uint64_t>(iterations));
}

std::vector<Samples> take_batch(RawProfile& profile, const Runner& runner, Sampler& sampler) {
  constexpr double batch_seconds = 0.12;
  Case& of = *profile.of;
  std::vector<Samples> rounds;
  sampler.sample_exactly(of, of.running(), 1);  // For lazy set-up.
  for (const double end = runner.now() + batch_seconds; profile.runs() && runner.now() < end;)
    rounds.push_back(sampler.sample(of, of.running()));
  return profile.runs() ? rounds : std::vector<Samples>();
}

void sample_stacks(std::vector<RawProfile>& profiles, ProcessRunner& runner, Sampler& sampler,
                   double seconds) {
  const double start = runner.now();
  support::Progress progress;
  runner.use_meter(Meter::stacks);
  for (std::size_t batch = 0; batch < most_batches; ++batch, runner.begin_invocation()) {
    for (RawProfile& each : profiles) {
      const double done = (runner.now() - start) / seconds;
      progress.show(done, "sampling");
      const std::size_t fewest = (each.full_iterations ? 3 : 1) * fewest_batches;
      if (!each.runs() || (done > 1 && batch >= fewest)) continue;
      if (each.full_iterations) sampler.lengthen(each.of->name(), *each.full_iterations);
      const std::vector<Samples> rounds = take_batch(each, runner, sampler);
      const std::optional<SamplingRights> rights = runner.sampling_rights();
      if (!rights || rights->error != 0) return;
      add_batch(each, rounds, rights->with_kernel);
    }
  }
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
std::vector<CodeSite> own_stack(const std::vector<CodeAddress>& frames, SourceMap& source_map) {
  std::vector<CodeSite> places;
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
    const std::vector<CodeSite> places = own_stack(frames, source_map);
    const CodeSite& place = places.back();
    shares.stacks[flame_stack(frames, source_map)] += time;
    shares.own_stacks[mapped(places, [](const CodeSite& each) { return each.function.key; })] +=
        time;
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
  TimeProfile profile{.timing = timing_of(*raw.of), .full_iterations = raw.full_iterations};
  for (const RawBatch& batch : raw.batches) {
    const double old_total = median(batch.old_times);
    profile.batches.push_back(
        {to_shares(batch.before, old_total, old_map, profile.before),
         to_shares(batch.after, old_total * median(batch.ratios), new_map, profile.after)});
  }
  return {.benchmark = raw.of->name(), .time = std::move(profile)};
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

std::vector<ProfilePair> sample_time(std::vector<Case>& cases, ProcessRunner& runner,
                                     const Settings& settings, std::vector<std::string>& warnings) {
  Settings for_verdicts = settings;
  for_verdicts.seconds /= 2;
  for_verdicts.least_seconds = 7;  // It has few benchmarks, and someone is waiting.
  measure(cases, runner, for_verdicts);

  std::vector<RawProfile> raw =
      mapped(addresses_of<Case>(cases), [](Case* of) { return RawProfile{of}; });
  const bool is_firm = settings.seconds > 0;
  runner.set_deadline(is_firm ? settings.seconds : INFINITY);
  // Each sample has some tens of stacks.
  Sampler sampler(runner, settings, {.loop_seconds = 0.02, .most_repetitions = 1});
  const bool has_ended = runs_to_its_end([&] {
    sampler.make_first_runs(addresses_of<Case>(cases), is_firm ? settings.seconds : INFINITY);
    for (RawProfile& each : raw) {
      if (each.runs()) follow_full_run(each, sampler);
    }
    const double usual_seconds = 1 + 3 * static_cast<double>(cases.size());
    sample_stacks(raw, runner, sampler, is_firm ? settings.seconds - runner.now() : usual_seconds);
  });
  if (std::ranges::any_of(raw, &RawProfile::runs) && (has_ended || runner.sampling_rights()))
    warn_of_what_is_missed(runner.sampling_rights(), warnings);

  const support::SetInterruptAside to_say_what_is_known;
  const Side& old_side = *runner.sides().front();
  const Side& new_side = *runner.sides().back();
  SourceMap old_map(old_side, new_side, addresses_in(raw, &RawBatch::before));
  SourceMap new_map(new_side, old_side, addresses_in(raw, &RawBatch::after));
  return mapped(raw, [&](const RawProfile& each) { return to_profiles(each, old_map, new_map); });
}

}  // namespace friends4::bench
