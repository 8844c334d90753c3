#include "plain_runs.hpp"

#include <algorithm>
#include <future>

#include "core/support/process/cores.hpp"
#include "worker.hpp"

namespace friends4::bench {
namespace {

constexpr const char* whole_length = "";

// A `main` may register more benchmarks after its first call of the library. And where every worker
// crashes, only a run in the usual way shows that the fault is the benchmark's.
bool worker_may_be_at_fault(const Samples& samples) {
  return std::ranges::any_of(samples, [](const Sample& each) { return !each.series; }) ||
         std::ranges::all_of(samples, &Sample::crashed);
}

}  // namespace

bool has_slow_set_up(const Sample& run) {
  return run.ran() && run.series->iterations == 1 && run.seconds > 0.1 &&
         !run.series->times.empty() && run.series->times.front() < 1e6;
}

PlainRuns::PlainRuns(Sides sides, SampleLimits limits, bool spares_set_up)
    : sides_(std::move(sides)), limits_(limits), spares_set_up_(spares_set_up) {}

Sides PlainRuns::sides_of(const std::string& name) const {
  Sides sides = sides_;
  std::erase_if(sides, [&](const Side* side) {
    return !side->has(name) || withdrawn_.contains({name, side});
  });
  return sides;
}

void PlainRuns::withdraw(const std::string& name, const Side* side) {
  withdrawn_.emplace(name, side);
  first_runs_.erase(name);
}

// It is not pinned, since a program may start as many threads as it finds cores.
const Samples& PlainRuns::first_run(const std::string& name) {
  if (first_runs_.contains(name)) return first_runs_[name];
  Habits& own = habits(name);
  // The library does the set-up again for each step up to its minimum time.
  if (spares_set_up_) {
    const Samples glance = run_in_turn({name}, least_min_time, std::nullopt);
    if (std::ranges::all_of(glance, has_slow_set_up)) return first_runs_[name] = glance;
  }
  Samples samples = run_in_turn({name}, brief_min_time, std::nullopt);
  if (worker_may_be_at_fault(samples)) {
    own.takes_agent = false;
    samples = run_in_turn({name}, brief_min_time, std::nullopt);
  }
  return first_runs_[name] = samples;
}

std::optional<int> PlainRuns::core_for(const std::string& name) {
  static const int last_core = support::usable_cores().back();
  return habits(name).has_helpers ? std::nullopt : std::optional(last_core);
}

// More would crowd the memory and the last cache.
std::size_t PlainRuns::whole_runs_at_once() {
  return std::min<std::size_t>(support::usable_cores().size(), 2);
}

void PlainRuns::run_whole(std::vector<WholeRun>& runs, bool may_share_core) {
  std::vector<WholeRun*> together;
  for (WholeRun& each : runs) {
    if (!all_ran(first_run(each.name))) {
      each.samples = first_run(each.name);
    } else if (may_share_core && habits(each.name).can_share_core()) {
      together.push_back(&each);
    }
  }
  run_together(together);
  for (WholeRun& each : runs) {
    if (each.samples.empty()) each.samples = run_in_turn(each, whole_length, core_for(each.name));
  }
}

// Leaves without samples those that turn out not to suit it.
void PlainRuns::run_together(const std::vector<WholeRun*>& runs) {
  const std::vector<int> cores = support::usable_cores();
  std::map<std::size_t, double> programs_in_seat;
  for (const WholeRun* each : runs)
    programs_in_seat[each->seat] += static_cast<double>(sides_of(each->name).size());
  std::vector<std::pair<WholeRun*, std::future<Sample>>> started;
  for (WholeRun* each : runs) {
    const int core = cores[cores.size() - 1 - each->seat % cores.size()];
    const SampleLimits slowed{programs_in_seat[each->seat] * limits_.timeout, limits_.deadline};
    for (const Side* side : sides_of(each->name)) {
      started.emplace_back(each, std::async(std::launch::async, [=, this] {
                             return run(*side, *each, whole_length, core, slowed.for_next_run());
                           }));
    }
  }
  for (auto& [each, sample] : started) each->samples.push_back(sample.get());

  for (WholeRun* each : runs) {
    Habits& own = habits(each->name);
    for (const Sample& sample : each->samples) {
      if (sample.ran()) own.learn(sample, /*shared_core=*/true);
      own.needs_solitude |= !sample.ran();
    }
    each->shared_core = own.can_share_core();
    if (!each->shared_core) each->samples.clear();
  }
}

Samples PlainRuns::run_in_turn(const WholeRun& which, const std::string& min_time,
                               std::optional<int> core) {
  Samples samples = in_turn(sides_of(which.name), which.layout, limits_, [&](const Side& side) {
    return run(side, which, min_time, core, limits_.for_next_run());
  });
  for (const Sample& sample : samples) {
    if (sample.ran()) habits(which.name).learn(sample, /*shared_core=*/false);
  }
  return samples;
}

// A worker is preferred even here, since it gets the JSON past a `main` that sets its own flags.
Sample PlainRuns::run(const Side& side, const WholeRun& which, const std::string& min_time,
                      std::optional<int> core, support::Seconds timeout) const {
  const Listed& benchmark = side.listed.at(which.name);
  support::Command start = side.command_for(which.name, which.layout);
  if (habits_.at(which.name).takes_agent)
    return Worker(start).run_once(benchmark, min_time, core, timeout);
  start.core = core;
  return run_in_new_process(start, benchmark, flags_for(benchmark, min_time), timeout);
}

}  // namespace friends4::bench
