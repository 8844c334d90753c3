// Samples the stacks of both sides in pairs, at native speed.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <fstream>
#include <utility>

#include "bench/measure/engine.hpp"
#include "bench/measure/sampler.hpp"
#include "core/support/mapped.hpp"
#include "core/support/terminal.hpp"
#include "explain.hpp"

namespace friends4::bench {
namespace {

constexpr std::size_t most_batches = 32;
constexpr double batch_seconds = 0.12;

bool all_run(Case& task) { return task.running().size() == task.contenders.size(); }

// Adds the sample's stacks to the batch, and returns its CPU time per iteration. That comes from
// Google Benchmark if it measured the same time as the stacks, since its figure is more precise.
double add_stacks(TimeBatch& batch, const Sample& sample, bool kernel_is_sampled) {
  double all = 0;
  for (const CallStack& stack : sample.loop.stacks) {
    batch.raw_stacks[stack.frames] += stack.nanoseconds;
    all += stack.nanoseconds;
  }
  if (kernel_is_sampled && !sample.series->by_wall_clock) return sample.time();
  return all / std::max(sample.loop.iterations, 1.0);
}

// Adds a batch to each side. Each of the `rounds` holds one sample of each side.
void add_batch(ProfilePair& pair, const std::vector<Samples>& rounds, bool kernel_is_sampled) {
  TimeBatch before;
  TimeBatch after;
  std::vector<double> old_times;
  std::vector<double> ratios;
  for (const Samples& round : rounds) {
    const double old_time = add_stacks(before, round.front(), kernel_is_sampled);
    const double new_time = add_stacks(after, round.back(), kernel_is_sampled);
    if (old_time == 0 || new_time == 0) continue;
    old_times.push_back(old_time);
    ratios.push_back(new_time / old_time);
  }
  if (ratios.empty() || before.raw_stacks.empty() || after.raw_stacks.empty()) return;
  // The totals come from medians, which one slow sample cannot move.
  before.total = median(old_times);
  after.total = before.total * median(ratios);
  pair.before.time.batches.push_back(std::move(before));
  pair.after.time.batches.push_back(std::move(after));
}

// Returns the comparison of the two sides. A lone side gets only its failure, or "out of time".
Change timing_of(const Case& task) {
  if (task.contenders.size() > 1)
    return change_of_case(task, /*new_lists_it=*/true)
        .value_or(Change{.name = task.name(), .remark = "it does not run"});
  const Contender& alone = task.contenders.front();
  const bool has_not_failed = alone.is_running() || alone.status == Status::out_of_time;
  return {.name = task.name(),
          .obstacle = has_not_failed ? Obstacle::out_of_time : Obstacle::none,
          .remark = alone.drop_reason};
}

// Sets `pair.full_iterations` if short samples would miss what a full run shows. With two sides,
// the comparison says so. With one, a sample and a full run must differ by 40%, as both are noisy.
void choose_sample_length(Case& task, ProfilePair& pair, Sampler& sampler) {
  const bool is_one_side = task.contenders.size() == 1;
  if (!is_one_side && !timing_of(task).difference.involves(View::full_runs)) return;
  if (is_one_side) sampler.observe(task, task.running());
  if (!all_run(task)) return;
  const std::int64_t iterations = sampler.observe_full_runs({&task}, {task.running()});
  if (!all_run(task)) return;
  const Observations& costs = task.contenders.front().costs;
  if (is_one_side && std::abs(costs.usual_cost() / costs.invocations[0] - 1) < 0.4) return;
  pair.full_iterations = std::bit_floor(static_cast<std::uint64_t>(iterations));
}

// Adds batches to each case's pair in turn, until it has spent `seconds` and has enough batches.
void sample_stacks(std::vector<Case>& cases, std::vector<ProfilePair>& pairs, ProcessRunner& runner,
                   Sampler& sampler, double seconds) {
  const double start = runner.now();
  support::Progress progress;
  runner.use_meter(Meter::stacks);
  for (std::size_t batch = 0; batch < most_batches; ++batch, runner.begin_invocation()) {
    for (std::size_t index = 0; index < cases.size(); ++index) {
      Case& task = cases[index];
      ProfilePair& pair = pairs[index];
      const double done = (runner.now() - start) / seconds;
      progress.show(done, "sampling");
      const bool has_enough = batch >= (pair.full_iterations ? 3 : 1) * fewest_batches;
      if (!all_run(task) || (done > 1 && has_enough)) continue;
      if (pair.full_iterations) sampler.lengthen(task.name(), *pair.full_iterations);

      sampler.sample_exactly(task, task.running(), /*iterations=*/1);  // This does any lazy set-up.
      std::vector<Samples> rounds;
      for (const double end = runner.now() + batch_seconds; all_run(task) && runner.now() < end;)
        rounds.push_back(sampler.sample(task, task.running()));
      const std::optional<SamplingRights> rights = runner.sampling_rights();
      if (!rights || rights->error != 0) return;
      if (all_run(task)) add_batch(pair, rounds, rights->with_kernel);
    }
  }
}

// Returns all the functions in a stack, including inlined ones, the innermost first.
InlineChain chain_of(const std::vector<CodeAddress>& frames, const SourceMap& source_map) {
  InlineChain chain;
  for (const CodeAddress& frame : frames) {
    std::ranges::copy(source_map.at(frame).functions, std::back_inserter(chain.functions));
    std::ranges::copy(source_map.at(frame).user_sites, std::back_inserter(chain.user_sites));
  }
  // A stack without any of the user's code is charged to its innermost function.
  const std::string innermost = frames.empty() ? "()" : chain.functions.front();
  if (chain.user_sites.empty()) chain.user_sites.push_back({{innermost, innermost}});
  return chain;
}

// Returns a stack for the flame graph: outermost first, without the agent and Google Benchmark.
std::vector<std::string> flame_stack(std::vector<std::string> functions) {  // Innermost first.
  const auto is_worker = [](const std::string& name) { return name.ends_with("run_benchmark"); };
  functions.erase(std::ranges::find_if(functions, is_worker), functions.end());
  while (functions.size() > 1 && functions.back().starts_with("benchmark::")) functions.pop_back();
  return {functions.rbegin(), functions.rend()};
}

// Splits the batch's total among its stacks, and charges each to the user's innermost function and
// line. It also adds each stack's time, multiplied by `weight`, to the profile's mean stacks.
void attribute_batch(TimeProfile& profile, TimeBatch& batch, double weight,
                     const SourceMap& source_map) {
  double sampled = 0;
  for (const auto& [frames, nanoseconds] : batch.raw_stacks) sampled += nanoseconds;
  for (const auto& [frames, nanoseconds] : std::exchange(batch.raw_stacks, {})) {
    const double time = batch.total * nanoseconds / sampled;
    const InlineChain chain = chain_of(frames, source_map);
    const auto keys = mapped(chain.user_sites, [](const auto& each) { return each.function.key; });
    profile.user_stacks[{keys.rbegin(), keys.rend()}] += weight * time;
    profile.stacks[flame_stack(chain.functions)] += weight * time;
    for (const Label& label : chain.user_sites.front().labels()) {
      batch.by_key[label.key] += time;
      profile.names[label.key] = label.name;
    }
    if (frames.empty() || source_map.at(frames[0]).user_sites.empty()) continue;
    const std::string binary = std::filesystem::path(frames[0].file).filename();
    profile.instructions[{binary, frames[0].address}] += time;
  }
}

// Turns one side's raw stacks into functions and lines. addr2line runs once for all the benchmarks.
void attribute_times(std::vector<ProfilePair>& pairs, Profile ProfilePair::*which, const Side& side,
                     const Side& other) {
  std::set<CodeAddress> addresses;
  for (const ProfilePair& pair : pairs) {
    for (const TimeBatch& batch : (pair.*which).time.batches) {
      for (const auto& [frames, time] : batch.raw_stacks)
        addresses.insert(frames.begin(), frames.end());
    }
  }
  const SourceMap source_map = map_source(side, other, addresses);
  for (ProfilePair& pair : pairs) {
    TimeProfile& profile = (pair.*which).time;
    const auto count = static_cast<double>(profile.batches.size());
    // The machine's speed drifts, so each batch is divided by OLD's time in the same batch.
    for (std::size_t index = 0; const TimeBatch& old : pair.before.time.batches)
      attribute_batch(profile, profile.batches[index++], 1 / old.total / count, source_map);
  }
}

void warn_of_sampling_limits(const std::optional<SamplingRights>& rights,
                             std::vector<std::string>& warnings) {
  std::string level = "unknown";
  std::ifstream("/proc/sys/kernel/perf_event_paranoid") >> level;
  const std::string remedy = fmt::format(
      "kernel.perf_event_paranoid is {}: run 'sudo sysctl kernel.perf_event_paranoid=1'", level);
  if (!rights) {
    warnings.emplace_back(
        "Time was not sampled, since no agent could be attached. Compare revisions, or link "
        "Google Benchmark as a shared library.");
  } else if (rights->error != 0) {
    warnings.push_back(
        fmt::format("Time was not sampled, since the kernel refused perf_event_open ({}). {}. It "
                    "also needs Linux 5.13, and in a container CAP_PERFMON.",
                    std::strerror(rights->error), remedy));
  } else if (!rights->with_kernel) {
    warnings.push_back(fmt::format("Time within system calls was not sampled. {}.", remedy));
  }
}

}  // namespace

Case case_on_each_side(const std::string& benchmark, const ProcessRunner& runner) {
  Case task{.parts = {benchmark}, .first_is_reference = true};
  for (std::size_t side = 0; side < runner.sides().size(); ++side)
    task.contenders.push_back(
        {.name = side == 0 ? "OLD" : "NEW", .benchmark = benchmark, .side = side});
  return task;
}

std::vector<ProfilePair> sample_time(const std::vector<std::string>& names, ProcessRunner& runner,
                                     const Settings& settings, std::vector<std::string>& warnings) {
  auto cases =
      mapped(names, [&](const std::string& name) { return case_on_each_side(name, runner); });
  Settings for_verdicts = settings;
  for_verdicts.seconds /= 2;       // The other half is for sampling stacks.
  for_verdicts.least_seconds = 7;  // There are few benchmarks, and someone is waiting.
  measure(cases, runner, for_verdicts);

  auto pairs = mapped(names, [](const std::string& name) { return ProfilePair{name}; });
  const bool has_limit = settings.seconds > 0;
  const double deadline = has_limit ? settings.seconds : INFINITY;
  runner.set_deadline(deadline);
  // A loop of this length gives some tens of stacks.
  Sampler sampler(runner, settings, {.loop_seconds = 0.02, .most_repetitions = 1});
  const bool has_finished = runs_to_completion([&] {
    sampler.make_first_runs(addresses_of<Case>(cases), deadline);
    for (std::size_t index = 0; index < cases.size(); ++index) {
      if (all_run(cases[index])) choose_sample_length(cases[index], pairs[index], sampler);
    }
    const double by_default = 1 + 3 * static_cast<double>(cases.size());
    sample_stacks(cases, pairs, runner, sampler, has_limit ? deadline - runner.now() : by_default);
  });
  // If the run was cut short, the rights may be unknown only because sampling never began.
  if (std::ranges::any_of(cases, all_run) && (has_finished || runner.sampling_rights()))
    warn_of_sampling_limits(runner.sampling_rights(), warnings);

  const support::HidePendingInterrupt to_say_what_is_known;
  const Side& old_side = *runner.sides().front();
  const Side& new_side = *runner.sides().back();
  attribute_times(pairs, &ProfilePair::before, old_side, new_side);
  attribute_times(pairs, &ProfilePair::after, new_side, old_side);
  for (std::size_t index = 0; const Case& task : cases) pairs[index++].timing = timing_of(task);
  return pairs;
}

}  // namespace friends4::bench
