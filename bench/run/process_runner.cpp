#include "process_runner.hpp"

#include <fmt/format.h>

#include <set>

#include "bench/report/figures.hpp"
#include "core/support/mapped.hpp"
#include "layouts.hpp"

namespace friends4::bench {

// A first run is not pinned to a core, since a program may start a thread for each core it can use.
const Sample& ProcessRunner::first_run(const Contender& contender) {
  const std::pair key(contender.side, contender.benchmark);
  if (first_runs_.contains(key)) return first_runs_[key];
  Traits& known = traits_[contender.benchmark];
  const Job job{{&contender, Length::brief()}};
  Sample sample = known.can_use_agent ? run_as_sole_worker(job) : run_without_agent(job);
  // The agent may cause a crash, or miss a benchmark that `main` registers late. If a retry without
  // the agent works, stop using it. A flaky crash is kept as the result, so that it is reported.
  if (known.can_use_agent && (!sample.series || sample.crashed)) {
    const Sample retry = run_without_agent(job);
    const bool is_flaky_crash = sample.crashed && retry.ran() && run_as_sole_worker(job).ran();
    if (!is_flaky_crash) sample = retry;
    if (sample.ran()) known.can_use_agent = false;
  }
  known.learn(sample);
  return first_runs_[key] = sample;
}

// Runs the job with no other worker alive. It also times the worker's start, for start_workers.
Sample ProcessRunner::run_as_sole_worker(const Job& job) {
  limits_.throw_if_out_of_time();
  const WorkerKey key(job.contender->side, listing_of(*job.contender).file, job.worker_number);
  if (workers_.size() > 1 || !workers_.contains(key)) end_workers();
  Worker& worker = find_or_start_worker(job);
  const double began = now();
  worker.wait_until_ready(limits_.for_next_run());
  slowest_start_seconds_ = std::max(slowest_start_seconds_, now() - began);
  worker.start_sample(listing_of(*job.contender), job.length, /*core=*/std::nullopt);
  Sample sample = worker.await_sample(limits_);
  const bool can_be_reused = sample.ran() && sample.usage.bytes_written <= 0;
  if (!can_be_reused) end_workers();
  return sample;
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

Samples ProcessRunner::sample(const Requests& requests, Scheduling scheduling) {
  std::set<std::size_t> sides;
  for (const Request& each : requests) sides.insert(each.contender->side);
  const bool one_per_side = sides.size() == requests.size();  // Or two would share a worker.
  const bool at_once =
      scheduling == Scheduling::on_one_core && one_per_side && can_share_core(requests);
  const Jobs jobs = mapped(requests, std::bind_front(&ProcessRunner::assign_core, this));
  return run_and_detect_conflicts(jobs, at_once);
}

std::vector<Samples> ProcessRunner::run_in_full(const std::vector<Requests>& groups,
                                                Scheduling scheduling) {
  const auto runs_at_once = [&](const Requests& group) {
    return scheduling == Scheduling::on_one_core && can_share_core(group);
  };
  const std::vector<Requests> simultaneous =
      mapped(groups, [&](const Requests& each) { return runs_at_once(each) ? each : Requests(); });
  std::vector<Samples> results = run_groups(simultaneous, /*at_once=*/true);
  // The others run in turn. A group runs again if the run above showed that it cannot share a core.
  for (std::size_t group = 0; group < groups.size(); ++group) {
    if (runs_at_once(groups[group])) continue;
    results[group] = run_groups({groups[group]}, /*at_once=*/false).front();
  }
  return results;
}

// Makes the groups' full runs. With `at_once`, each job has its own worker, each group its core.
std::vector<Samples> ProcessRunner::run_groups(const std::vector<Requests>& groups, bool at_once) {
  Jobs jobs;
  std::map<std::size_t, std::size_t> worker_count_by_side;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (const Request& each : groups[group]) {
      Job& job = jobs.emplace_back(assign_core(each));
      // Avoid worker 0, in which the flags of the short samples are still set.
      job.worker_number = at_once ? ++worker_count_by_side[each.contender->side] : 1;
      if (at_once) job.core = cores_[cores_.size() - 1 - group];
    }
  }
  const Samples samples = run_and_detect_conflicts(jobs, at_once);
  std::vector<Samples> results;
  for (auto sample = samples.begin(); const Requests& group : groups) {
    results.emplace_back(sample, sample + std::ssize(group));
    for (const Request& each : group) traits_[each.contender->benchmark].learn(*sample++);
  }
  return results;
}

// Runs the jobs. Each has already run alone, so a failure may mean that two workers want one lock
// or file. We assume so if all jobs fail, or if a retry fails too, and then mark the benchmarks as
// exclusive and run them one at a time. Otherwise the first failure is real, and is returned.
Samples ProcessRunner::run_and_detect_conflicts(const Jobs& jobs, bool at_once) {
  const auto all_ran = [](const Samples& all) { return std::ranges::all_of(all, &Sample::ran); };
  Samples samples = run_jobs(jobs, at_once);
  if (all_ran(samples)) return samples;
  const auto was_not_alone = [&](const Job& job) { return traits(*job.contender).keeps_workers(); };
  const auto retry_fails = [&] {
    end_workers();
    return !all_ran(run_jobs(jobs, at_once));
  };
  const bool all_failed = std::ranges::none_of(samples, &Sample::ran);
  if (std::ranges::any_of(jobs, was_not_alone) && (all_failed || retry_fails())) {
    for (const Job& each : jobs) traits_[each.contender->benchmark].is_exclusive = true;
    // If a worker did not even start, `main` may take the lock, so all benchmarks are exclusive.
    for (auto& [name, each] : traits_) each.is_exclusive |= !all_workers_started_;
    end_workers();
    samples = run_jobs(jobs, /*at_once=*/false);
  }
  end_workers();  // Restart every side, so that none has run more than another.
  return samples;
}

// Takes a sample for each job. With `at_once`, all are started before the first answer is awaited.
Samples ProcessRunner::run_jobs(const Jobs& jobs, bool at_once) {
  limits_.throw_if_out_of_time();
  start_workers(jobs);
  const auto start_job = [&](const Job& job) {
    find_or_start_worker(job).start_sample(listing_of(*job.contender), job.length, job.core);
  };
  if (at_once) std::ranges::for_each(jobs, start_job);
  TimeLimits limits = limits_;
  if (at_once) limits.timeout *= static_cast<double>(jobs.size());  // They slow each other down.
  return mapped(jobs, [&](const Job& job) {
    if (!traits(*job.contender).can_use_agent) return run_without_agent(job);
    if (traits(*job.contender).is_exclusive) return run_exclusively(job);
    if (!at_once) start_job(job);
    Sample sample = find_or_start_worker(job).await_sample(limits);
    sample.shared_core = at_once;
    return sample;
  });
}

// Takes the sample in a worker that ends right after it, so that two sides are never alive at once.
Sample ProcessRunner::run_exclusively(const Job& job) {
  const double began = now();
  Worker worker(relinked_command(*job.contender), meter_);
  worker.wait_until_ready(limits_.for_next_run());
  sampling_rights_ = worker.sampling_rights();
  const auto take_sample = [&](const Length& length) {
    worker.start_sample(listing_of(*job.contender), length, job.core);
    return worker.await_sample(limits_);
  };
  // Warm up with one iteration, for any lazy set-up. A full run has its own trial runs for that.
  const bool needs_warm_up = !job.length.is_full();
  Sample sample = take_sample(needs_warm_up ? Length::exactly(1) : job.length);
  if (needs_warm_up && sample.ran()) sample = take_sample(job.length);
  sample.seconds = now() - began;
  return sample;
}

// Exact iterations need a flag here, as in --benchmark_min_time=100x. Failing that, run briefly.
Sample ProcessRunner::run_without_agent(const Job& job) {
  const Listed& benchmark = listing_of(*job.contender);
  support::Command command = relinked_command(*job.contender);
  command.core = job.core;
  Length length{job.length.min_time};
  if (length.is_exact()) {
    const bool uses_flag = !has_fixed_iterations(benchmark.name) && all_accept_iteration_flag();
    // The shortest possible warm-up keeps lazy set-up out of the sample.
    if (uses_flag) command.arguments.push_back("--benchmark_min_warmup_time=" + length.min_time);
    length = uses_flag ? Length{fmt::format("{}x", job.length.iterations)} : Length::brief();
  }
  return sample_in_new_process(command, benchmark, length, limits_);
}

Worker& ProcessRunner::find_or_start_worker(const Job& job) {
  const WorkerKey key(job.contender->side, listing_of(*job.contender).file, job.worker_number);
  if (!workers_.contains(key)) workers_.try_emplace(key, relinked_command(*job.contender), meter_);
  return workers_.at(key);
}

// Starts the jobs' workers in parallel, and waits for them. The wait is limited to a generous
// multiple of a normal start, since one worker may be stuck on a lock that another holds.
void ProcessRunner::start_workers(const Jobs& jobs) {
  for (const Job& each : jobs) {
    if (traits(*each.contender).keeps_workers()) find_or_start_worker(each);
  }
  const support::Seconds longest_wait(5 + 10 * slowest_start_seconds_);
  all_workers_started_ = true;
  for (auto& [key, worker] : workers_) {
    all_workers_started_ &= worker.wait_until_ready(std::min(longest_wait, limits_.for_next_run()));
    sampling_rights_ = worker.sampling_rights();
  }
}

void ProcessRunner::end_workers() {
  for (auto& [key, worker] : workers_) worker.dismiss();  // So that they end in parallel.
  workers_.clear();
}

// Relinks all sides in this invocation's layout, and returns the command that starts the contender.
support::Command ProcessRunner::relinked_command(const Contender& contender) {
  const bool is_timing = meter_ == Meter::none;
  use_layout({sides_.begin(), sides_.end()}, is_timing ? invocations_ : original_layout);
  support::Command command = sides_[contender.side]->command(listing_of(contender).file);
  // A variable of random length moves the stack, even if address randomisation is turned off.
  constexpr std::size_t page_size = 4096;
  if (is_timing) command.environment["FRIENDS4_PADDING"].assign(random_() % page_size, '.');
  return command;
}

// Makes a job that is pinned to the last core, or unpinned if it has threads or child processes.
ProcessRunner::Job ProcessRunner::assign_core(const Request& request) const {
  const bool has_helpers = traits_.at(request.contender->benchmark).has_helpers;
  return {request, has_helpers ? std::nullopt : std::optional(cores_.back())};
}

bool ProcessRunner::can_share_core(const Requests& requests) {
  return std::ranges::all_of(
      requests, [&](const Request& each) { return traits(*each.contender).can_share_core(); });
}

// Whether every program accepts iterations as in --benchmark_min_time=100x, which came in version
// 1.8. Older versions print a complaint, but not every `main` then fails, so check both.
bool ProcessRunner::all_accept_iteration_flag() {
  if (accept_iteration_flag_) return *accept_iteration_flag_;
  bool all_accept = true;
  for (const Side* side : sides_) {
    for (std::size_t file = 0; file < side->files.size(); ++file) {
      const support::Exit exit = support::run(with_arguments(
          side->command(file), {"--benchmark_list_tests=true", "--benchmark_min_time=1x"}));
      const bool complains = (exit.out + exit.err).find("benchmark_min_time") != std::string::npos;
      all_accept &= exit.succeeded() && !complains;
    }
  }
  return accept_iteration_flag_.emplace(all_accept);
}

Context ProcessRunner::context_of(std::size_t side) const {
  for (const auto& [key, run] : first_runs_) {
    if (key.first == side && !run.context.empty()) return run.context;
  }
  return {};
}

std::vector<std::string> ProcessRunner::warnings() {
  std::vector<std::string> warnings;
  const auto lacks_agent = [](const auto& each) { return !each.second.can_use_agent; };
  if (const auto count = std::ranges::count_if(traits_, lacks_agent); count > 0) {
    warnings.push_back(fmt::format(
        "For {} each sample was a new process, which is slower and less sure{}: no agent could be "
        "attached. Compare revisions, or link Google Benchmark as a shared library.",
        counted(count, "benchmark"),
        accept_iteration_flag_.value_or(true) ? "" : ", and the sides chose their own iterations"));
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
