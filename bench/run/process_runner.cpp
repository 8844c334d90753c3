#include "process_runner.hpp"

#include <fmt/format.h>

#include <set>

#include "bench/report/figures.hpp"
#include "core/support/mapped.hpp"
#include "core/support/process/cores.hpp"
#include "layouts.hpp"

namespace friends4::bench {

ProcessRunner::ProcessRunner(Sides sides, double timeout)
    : sides_(std::move(sides)),
      limits_{support::Seconds(timeout)},
      cores_(support::usable_cores()) {}

// A first run is not pinned, since a program may start as many threads as it finds cores.
const Sample& ProcessRunner::first_run(const Contender& contender) {
  const std::pair key(contender.side, contender.benchmark);
  if (first_runs_.contains(key)) return first_runs_[key];
  Traits& own = traits_[contender.benchmark];
  const Job job{{&contender, Length::brief()}};
  const auto run_with_agent = [&] {
    limits_.throw_if_out_of_time();
    const WorkerKey own_worker(contender.side, listed(contender).file, 0);
    if (workers_.size() > 1 || !workers_.contains(own_worker)) end_workers();
    Worker& worker = worker_for(job);
    const double began = now();
    worker.wait_until_ready(limits_.for_next_run());
    seconds_to_start_ = std::max(seconds_to_start_, now() - began);
    worker.ask(listed(contender), job.length, std::nullopt);
    Sample sample = worker.answer(limits_);
    if (!sample.ran() || sample.usage.bytes_written > 0) end_workers();
    return sample;
  };
  Sample sample = own.takes_agent ? run_with_agent() : run_without_agent(job);
  // The agent misses benchmarks that `main` registers after its first call of Google Benchmark, so
  // this retries without it. The agent is blamed for a crash that happens twice, and only with it.
  if (own.takes_agent && (!sample.series || sample.crashed)) {
    const Sample plain = run_without_agent(job);
    const bool comes_and_goes = sample.crashed && plain.ran() && run_with_agent().ran();
    if (!comes_and_goes) sample = plain;
    own.takes_agent = !sample.ran();
  }
  own.learn(sample);
  return first_runs_[key] = sample;
}

void ProcessRunner::begin_invocation() {
  end_workers();
  ++invocations_;
}

void ProcessRunner::use_meter(Meter meter) {
  begin_invocation();
  meter_ = meter;
  sampling_rights_.reset();
}

Samples ProcessRunner::sample(const Requests& requests, Manner manner) {
  std::set<std::size_t> sides;
  for (const Request& each : requests) sides.insert(each.contender->side);
  const bool at_once =
      manner == Manner::on_one_core && sides.size() == requests.size() && can_share_core(requests);
  const Jobs jobs = mapped(requests, std::bind_front(&ProcessRunner::job_for, this));
  return run_and_detect_conflicts(jobs, at_once);
}

// More than two groups would compete for memory and the last-level cache.
std::size_t ProcessRunner::groups_at_once() const {
  return std::min<std::size_t>(cores_.size(), 2);
}

std::vector<Samples> ProcessRunner::run_in_full(const std::vector<Requests>& groups,
                                                Manner manner) {
  std::vector<Samples> all(groups.size());
  // A lane is the index of a group, and of the core that it gets.
  const auto run_lanes = [&](const std::vector<std::size_t>& lanes, bool at_once) {
    Jobs jobs;
    std::map<std::size_t, std::size_t> seats_taken;  // By side.
    for (const std::size_t lane : lanes) {
      for (const Request& each : groups[lane]) {
        Job& job = jobs.emplace_back(job_for(each));
        // Full runs avoid seat 0: its worker takes the short samples, and keeps their flags.
        job.seat = at_once ? ++seats_taken[each.contender->side] : 1;
        if (at_once) job.core = cores_[cores_.size() - 1 - lane];
      }
    }
    const Samples samples = run_and_detect_conflicts(jobs, at_once);
    for (auto sample = samples.begin(); const std::size_t lane : lanes) {
      all[lane].clear();
      for (const Request& each : groups[lane])
        traits_[each.contender->benchmark].learn(all[lane].emplace_back(*sample++));
    }
  };
  std::vector<std::size_t> sharing;
  for (std::size_t lane = 0; lane < groups.size(); ++lane) {
    if (manner == Manner::on_one_core && can_share_core(groups[lane])) sharing.push_back(lane);
  }
  run_lanes(sharing, /*at_once=*/true);
  // The others run in turn, and so does a group that has just shown that it cannot share a core.
  for (std::size_t lane = 0; lane < groups.size(); ++lane) {
    if (manner == Manner::in_turn || !can_share_core(groups[lane]))
      run_lanes({lane}, /*at_once=*/false);
  }
  return all;
}

// Each job has already run alone, so a failure here may be a conflict over a lock or a file. If all
// jobs fail, or a retry fails too, they are marked exclusive and run one at a time. If the retry
// passes, there was no conflict, and the first failure is reported.
Samples ProcessRunner::run_and_detect_conflicts(const Jobs& jobs, bool at_once) {
  const auto all_ran = [](const Samples& all) { return std::ranges::all_of(all, &Sample::ran); };
  Samples samples = run(jobs, at_once);
  if (all_ran(samples)) return samples;
  const auto run_again = [&](bool again_at_once) {
    end_workers();
    return run(jobs, again_at_once);
  };
  const auto had_company = [&](const Job& each) { return traits(*each.contender).keeps_workers(); };
  const bool all_failed = std::ranges::none_of(samples, &Sample::ran);
  if (std::ranges::any_of(jobs, had_company) && (all_failed || !all_ran(run_again(at_once)))) {
    for (const Job& each : jobs) traits_[each.contender->benchmark].is_exclusive = true;
    // If a worker did not even start, `main` may take the lock, so all benchmarks are exclusive.
    for (auto& [name, each] : traits_) each.is_exclusive |= !workers_started_;
    samples = run_again(/*again_at_once=*/false);
  }
  end_workers();  // All restart, so that none has run more than another.
  return samples;
}

Samples ProcessRunner::run(const Jobs& jobs, bool at_once) {
  limits_.throw_if_out_of_time();
  start_workers(jobs);
  const auto ask = [&](const Job& job) {
    worker_for(job).ask(listed(*job.contender), job.length, job.core);
  };
  if (at_once) std::ranges::for_each(jobs, ask);
  TimeLimits slowed = limits_;
  if (at_once) slowed.timeout *= static_cast<double>(jobs.size());
  return mapped(jobs, [&](const Job& job) {
    const Traits& own = traits(*job.contender);
    if (!own.takes_agent) return run_without_agent(job);
    if (own.is_exclusive) return run_exclusively(job);
    if (!at_once) ask(job);
    Sample sample = worker_for(job).answer(slowed);
    sample.shared_core = at_once;
    return sample;
  });
}

// Starts a worker for this one sample, so that no other side's is alive beside it.
Sample ProcessRunner::run_exclusively(const Job& job) {
  const Contender& contender = *job.contender;
  const double began = now();
  Worker worker(command_for(contender), meter_);
  worker.wait_until_ready(limits_.for_next_run());
  sampling_rights_ = worker.sampling_rights();
  const auto take = [&](const Length& length) {
    worker.ask(listed(contender), length, job.core);
    return worker.answer(limits_);
  };
  // One iteration goes first, for lazy set-up. In a full run the library's own tries do that.
  const bool is_full = job.length.min_time.empty();
  Sample sample = take(is_full ? job.length : Length::exactly(1));
  if (!is_full && sample.ran()) sample = take(job.length);
  sample.seconds = now() - began;
  return sample;
}

// Exact iterations are asked for by flag where every side knows it. Otherwise the run is brief.
Sample ProcessRunner::run_without_agent(const Job& job) {
  const Listed& benchmark = listed(*job.contender);
  support::Command start = command_for(*job.contender);
  start.core = job.core;
  Length length{job.length.min_time};
  if (length.min_time == Length::exactly(1).min_time) {
    const bool is_counted = !has_fixed_iterations(benchmark.name) && processes_take_counts();
    // A warm-up takes care of lazy set-up.
    if (is_counted) start.arguments.push_back("--benchmark_min_warmup_time=" + length.min_time);
    length = is_counted ? Length{fmt::format("{}x", job.length.iterations)} : Length::brief();
  }
  return sample_in_new_process(start, benchmark, length, limits_);
}

Worker& ProcessRunner::worker_for(const Job& job) {
  const Contender& contender = *job.contender;
  const WorkerKey key(contender.side, listed(contender).file, job.seat);
  if (!workers_.contains(key)) workers_.try_emplace(key, command_for(contender), meter_);
  return workers_.at(key);
}

// A worker may fail to start in time, as when it waits for a lock that another holds.
void ProcessRunner::start_workers(const Jobs& jobs) {
  for (const Job& each : jobs) {
    if (traits(*each.contender).keeps_workers()) worker_for(each);
  }
  const support::Seconds ample(5 + 10 * seconds_to_start_);
  workers_started_ = true;
  for (auto& [key, worker] : workers_) {
    workers_started_ &= worker.wait_until_ready(std::min(ample, limits_.for_next_run()));
    sampling_rights_ = worker.sampling_rights();
  }
}

void ProcessRunner::end_workers() {
  for (auto& [key, worker] : workers_) worker.dismiss();
  workers_.clear();
}

const Listed& ProcessRunner::listed(const Contender& contender) const {
  return sides_[contender.side]->listed.at(contender.benchmark);
}

support::Command ProcessRunner::command_for(const Contender& contender) {
  use_layout({sides_.begin(), sides_.end()},
             meter_ == Meter::none ? std::optional(invocations_) : std::nullopt);
  support::Command start = sides_[contender.side]->command(listed(contender).file);
  // This moves the stack, also where the library has turned off address randomisation.
  constexpr std::size_t page = 4096;
  if (meter_ == Meter::none) start.environment["FRIENDS4_PADDING"].assign(random_() % page, '.');
  return start;
}

ProcessRunner::Job ProcessRunner::job_for(const Request& request) const {
  const bool has_helpers = traits_.at(request.contender->benchmark).has_helpers;
  return {request, has_helpers ? std::nullopt : std::optional(cores_.back())};
}

bool ProcessRunner::can_share_core(const Requests& requests) {
  return std::ranges::all_of(
      requests, [&](const Request& each) { return traits(*each.contender).can_share_core(); });
}

// From version 1.8 on, --benchmark_min_time takes a count. Earlier versions complain of one, though
// not every `main` then fails.
bool ProcessRunner::processes_take_counts() {
  if (processes_take_counts_) return *processes_take_counts_;
  bool all_do = true;
  for (const Side* side : sides_) {
    for (std::size_t file = 0; file < side->files.size(); ++file) {
      const support::Exit exit = support::run(with_arguments(
          side->command(file), {"--benchmark_list_tests=true", "--benchmark_min_time=1x"}));
      const bool complains = (exit.out + exit.err).find("benchmark_min_time") != std::string::npos;
      all_do &= exit.succeeded() && !complains;
    }
  }
  return processes_take_counts_.emplace(all_do);
}

Context ProcessRunner::context_of(std::size_t side) const {
  for (const auto& [key, run] : first_runs_) {
    if (key.first == side && !run.context.empty()) return run.context;
  }
  return {};
}

std::vector<std::string> ProcessRunner::warnings() {
  std::vector<std::string> warnings;
  const auto lacks_agent = [](const auto& each) { return !each.second.takes_agent; };
  if (const auto count = std::ranges::count_if(traits_, lacks_agent); count > 0) {
    warnings.push_back(fmt::format(
        "For {} each sample was a new process, which is slower and less sure{}: no agent could be "
        "attached. Compare revisions, or link Google Benchmark as a shared library.",
        counted(count, "benchmark"),
        processes_take_counts_.value_or(true) ? "" : ", and the sides chose their own iterations"));
  }
  const auto lacks_layouts = [](const Side* side) {
    return side->is_revision() && side->layouts == 0;
  };
  if (std::ranges::any_of(sides_, lacks_layouts))
    warnings.emplace_back(
        "Without lld, with link-time optimisation, or with a link that lld cannot do, a side has "
        "one layout. A change of under 10% is then no alarm, since it may be that layout's luck.");
  for (const Side* side : sides_) {
    for (const std::string& warning : side->warnings)
      warnings.push_back(fmt::format("Of {}: {}", side->label, warning));
  }
  return warnings;
}

}  // namespace friends4::bench
