#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace friends4::cli {

/// A parallel pipeline that keeps its order. Each thread calls `take(job)`, `work(job)` and
/// `finish(job)`, until `take` returns false. Only `work` runs in parallel, and jobs finish in the
/// order in which they were taken. A thread reuses its job, so memory use is constant and data
/// stays in one core's cache. An exception is rethrown once the jobs before it have finished.
template <class Job>
void run_in_order(std::size_t threads, auto take, auto work, auto finish) {
  std::mutex take_mutex;
  std::mutex finish_mutex;
  std::condition_variable job_finished;
  std::size_t jobs_taken = 0;
  std::size_t jobs_finished = 0;
  std::exception_ptr first_error;
  const auto run_jobs = [&] {
    for (Job job;;) {
      std::exception_ptr error;
      std::unique_lock take_lock(take_mutex);
      const std::size_t job_number = jobs_taken++;
      bool has_job = false;
      try {
        has_job = take(job);
        take_lock.unlock();
        if (has_job) work(job);
      } catch (...) {
        error = std::current_exception();
      }
      std::unique_lock finish_lock(finish_mutex);
      job_finished.wait(finish_lock, [&] { return jobs_finished == job_number; });
      try {
        if (error) std::rethrow_exception(error);
        if (has_job && !first_error) finish(job);
      } catch (...) {
        if (!first_error) first_error = std::current_exception();
      }
      ++jobs_finished;
      job_finished.notify_all();
      if (!has_job || first_error) return;
    }
  };
  std::vector<std::jthread> helpers(threads - 1);
  for (std::jthread& helper : helpers) helper = std::jthread(run_jobs);
  run_jobs();
  helpers.clear();  // Joins them.
  if (first_error) std::rethrow_exception(first_error);
}

}  // namespace friends4::cli
