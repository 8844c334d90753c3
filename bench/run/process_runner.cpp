#include "process_runner.hpp"

#include <fmt/format.h>

#include <set>

#include "bench/report/figures.hpp"
#include "core/support/mapped.hpp"
#include "layouts.hpp"

namespace friends4::bench {

// A first run is not pinned, since a program may start as many threads as it finds cores.
const Sample& ProcessRunner::first_run(const Contender& contender) {
  const std::pair key(contender.side, contender.benchmark);
  if (first_runs_.contains(key)) return first_runs_[key];
  Traits& learned = traits_[contender.benchmark];
  const Job job{{&contender, Length::brief()}};
  Sample sample = learned.can_use_agent ? run_in_only_worker(job) : run_without_agent(job);
  // The agent may cause a crash, or miss a benchmark that `main` registers late. So retry without
  // the agent, and stop using it if that helps. A crash that does not recur is reported instead.
  if (learned.can_use_agent && (!sample.series || sample.crashed)) {
    const Sample retry = run_without_agent(job);
    const bool is_flaky_crash = sample.crashed && retry.ran() && run_in_only_worker(job).ran();
    if (!is_flaky_crash) sample = retry;
    if (sample.ran()) learned.can_use_agent = false;
  }
  learned.learn(sample);
  return first_runs_[key] = sample;
}

// Runs the job with no other worker alive, and notes how long its worker took to start.
Sample ProcessRunner::run_in_only_worker(const Job& job) {
  limits_.throw_if_out_of_time();
  const WorkerKey key(job.contender->side, listed(*job.contender).file, job.worker_number);
  if (workers_.size() > 1 || !workers_.contains(key)) end_workers();
  Worker& worker = worker_for(job);
  const double began = now();
  worker.wait_until_ready(limits_.for_next_run());
  slowest_start_seconds_ = std::max(slowest_start_seconds_, now() - began);
  worker.ask(listed(*job.contender), job.length, /*core=*/std::nullopt);
  Sample sample = worker.answer(limits_);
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
  const bool one_per_side = sides.size() == requests.size();  // A worker takes one request.
  const bool at_once =
      scheduling == Scheduling::on_one_core && one_per_side && can_share_core(requests);
  const Jobs jobs = mapped(requests, std::bind_front(&ProcessRunner::job_for, this));
  return run_and_detect_conflicts(jobs, at_once);
}

std::vector<Samples> ProcessRunner::run_in_full(const std::vector<Requests>& groups,
                                                Scheduling scheduling) {
  std::vector<Samples> results(groups.size());
  const auto runs_at_once = [&](std::size_t group) {
    return scheduling == Scheduling::on_one_core && can_share_core(groups[group]);
  };
  std::vector<std::size_t> simultaneous;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    if (runs_at_once(group)) simultaneous.push_back(group);
  }
  run_groups(groups, simultaneous, /*at_once=*/true, results);
  // The others run in turn. So does a group whose new traits show that it cannot share a core.
  for (std::size_t group = 0; group < groups.size(); ++group) {
    if (!runs_at_once(group)) run_groups(groups, {group}, /*at_once=*/false, results);
  }
  return results;
}

// Makes the full runs of the groups at `indices`, stores them in `results` at the same indices, and
// updates the traits. With `at_once`, each job gets its own worker and each group its own core.
void ProcessRunner::run_groups(const std::vector<Requests>& groups,
                               const std::vector<std::size_t>& indices, bool at_once,
                               std::vector<Samples>& results) {
  Jobs jobs;
  std::map<std::size_t, std::size_t> workers_by_side;
  for (const std::size_t group : indices) {
    for (const Request& each : groups[group]) {
      Job& job = jobs.emplace_back(job_for(each));
      // Avoid worker 0, in which the flags of the short samples are still set.
      job.worker_number = at_once ? ++workers_by_side[each.contender->side] : 1;
      if (at_once) job.core = cores_[cores_.size() - 1 - group];
    }
  }
  const Samples samples = run_and_detect_conflicts(jobs, at_once);
  for (auto sample = samples.begin(); const std::size_t group : indices) {
    results[group].clear();
    for (const Request& each : groups[group]) {
      traits_[each.contender->benchmark].learn(*sample);
      results[group].push_back(*sample++);
    }
  }
}

// Runs the jobs. Each has already run alone, so a failure may be a conflict over a lock or a file.
// We assume one if all jobs fail, or if a retry fails too. The benchmarks then become exclusive,
// and run again one at a time. Otherwise the first failure is real, and is returned.
Samples ProcessRunner::run_and_detect_conflicts(const Jobs& jobs, bool at_once) {
  const auto all_ran = [](const Samples& all) { return std::ranges::all_of(all, &Sample::ran); };
  Samples samples = run(jobs, at_once);
  if (all_ran(samples)) return samples;
  const auto was_not_alone = [&](const Job& job) { return traits(*job.contender).keeps_workers(); };
  const auto retry_fails = [&] {
    end_workers();
    return !all_ran(run(jobs, at_once));
  };
  const bool all_failed = std::ranges::none_of(samples, &Sample::ran);
  if (std::ranges::any_of(jobs, was_not_alone) && (all_failed || retry_fails())) {
    for (const Job& each : jobs) traits_[each.contender->benchmark].is_exclusive = true;
    // If a worker did not even start, `main` may take the lock, so all benchmarks are exclusive.
    for (auto& [name, each] : traits_) each.is_exclusive |= !all_workers_started_;
    end_workers();
    samples = run(jobs, /*at_once=*/false);
  }
  end_workers();  // Restart every side, so that none has run more than another.
  return samples;
}

// Takes a sample for each job. With `at_once`, all are started before the first answer is awaited.
Samples ProcessRunner::run(const Jobs& jobs, bool at_once) {
  limits_.throw_if_out_of_time();
  start_workers(jobs);
  const auto ask = [&](const Job& job) {
    worker_for(job).ask(listed(*job.contender), job.length, job.core);
  };
  if (at_once) std::ranges::for_each(jobs, ask);
  TimeLimits limits = limits_;
  if (at_once) limits.timeout *= static_cast<double>(jobs.size());  // They slow each other down.
  return mapped(jobs, [&](const Job& job) {
    if (!traits(*job.contender).can_use_agent) return run_without_agent(job);
    if (traits(*job.contender).is_exclusive) return run_exclusively(job);
    if (!at_once) ask(job);
    Sample sample = worker_for(job).answer(limits);
    sample.shared_core = at_once;
    return sample;
  });
}

// Takes the sample in a worker that ends right after it, so that two sides are never alive at once.
Sample ProcessRunner::run_exclusively(const Job& job) {
  const double began = now();
  Worker worker(command_for(*job.contender), meter_);
  worker.wait_until_ready(limits_.for_next_run());
  sampling_rights_ = worker.sampling_rights();
  const auto take = [&](const Length& length) {
    worker.ask(listed(*job.contender), length, job.core);
    return worker.answer(limits_);
  };
  // Warm up with one iteration, for any lazy set-up. A full run has its own trial runs for that.
  const bool needs_warm_up = !job.length.is_full();
  Sample sample = take(needs_warm_up ? Length::exactly(1) : job.length);
  if (needs_warm_up && sample.ran()) sample = take(job.length);
  sample.seconds = now() - began;
  return sample;
}

// Without the agent, only a flag can set exact iterations. Failing that, a brief run stands in.
Sample ProcessRunner::run_without_agent(const Job& job) {
  const Listed& benchmark = listed(*job.contender);
  support::Command start = command_for(*job.contender);
  start.core = job.core;
  Length length{job.length.min_time};
  if (length.is_exact()) {
    const bool uses_flag = !has_fixed_iterations(benchmark.name) && all_accept_iteration_flag();
    // The shortest possible warm-up keeps lazy set-up out of the sample.
    if (uses_flag) start.arguments.push_back("--benchmark_min_warmup_time=" + length.min_time);
    length = uses_flag ? Length{fmt::format("{}x", job.length.iterations)} : Length::brief();
  }
  return sample_in_new_process(start, benchmark, length, limits_);
}

Worker& ProcessRunner::worker_for(const Job& job) {
  const WorkerKey key(job.contender->side, listed(*job.contender).file, job.worker_number);
  if (!workers_.contains(key)) workers_.try_emplace(key, command_for(*job.contender), meter_);
  return workers_.at(key);
}

// Starts the jobs' workers in parallel, and waits for them. The wait is limited to a generous
// multiple of a normal start, since one worker may be stuck on a lock that another holds.
void ProcessRunner::start_workers(const Jobs& jobs) {
  for (const Job& each : jobs) {
    if (traits(*each.contender).keeps_workers()) worker_for(each);
  }
  const support::Seconds patience(5 + 10 * slowest_start_seconds_);
  all_workers_started_ = true;
  for (auto& [key, worker] : workers_) {
    all_workers_started_ &= worker.wait_until_ready(std::min(patience, limits_.for_next_run()));
    sampling_rights_ = worker.sampling_rights();
  }
}

void ProcessRunner::end_workers() {
  for (auto& [key, worker] : workers_) worker.dismiss();  // So that they end in parallel.
  workers_.clear();
}

// Relinks all sides in this invocation's layout, and returns the command that starts the contender.
support::Command ProcessRunner::command_for(const Contender& contender) {
  const bool is_timing = meter_ == Meter::none;
  use_layout({sides_.begin(), sides_.end()}, is_timing ? invocations_ : original_layout);
  support::Command start = sides_[contender.side]->command(listed(contender).file);
  // A variable of random length moves the stack, even if address randomisation is turned off.
  constexpr std::size_t page_size = 4096;
  if (is_timing) start.environment["FRIENDS4_PADDING"].assign(random_() % page_size, '.');
  return start;
}

// Pins the job to the last core, unless its threads or child processes need more than one.
ProcessRunner::Job ProcessRunner::job_for(const Request& request) const {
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
