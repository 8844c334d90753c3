#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace friends4::cli {

/// Each thread calls `take(job)`, `work(job)` and `finish(job)`, until `take` returns false. Only
/// `work` runs in parallel, and jobs finish in the order in which they were taken. A thread reuses
/// its job, so memory is flat and data stays in one core's cache. An exception ends the run once
/// the jobs before it have finished.
template <class Job>
void run_in_order(std::size_t threads, auto take, auto work, auto finish) {
  std::mutex taking;
  std::mutex finishing;
  std::condition_variable turn_passed;
  std::size_t taken = 0;
  std::size_t finished = 0;
  std::exception_ptr first_error;
  const auto run = [&] {
    for (Job job;;) {
      std::exception_ptr error;
      std::unique_lock take_lock(taking);
      const std::size_t turn = taken++;
      bool more = false;
      try {
        more = take(job);
        take_lock.unlock();
        if (more) work(job);
      } catch (...) {
        error = std::current_exception();
      }
      std::unique_lock finish_lock(finishing);
      turn_passed.wait(finish_lock, [&] { return finished == turn; });
      try {
        if (error) std::rethrow_exception(error);
        if (more && !first_error) finish(job);
      } catch (...) {
        if (!first_error) first_error = std::current_exception();
      }
      ++finished;
      turn_passed.notify_all();
      if (!more || first_error) return;
    }
  };
  std::vector<std::jthread> helpers(threads - 1);
  for (std::jthread& helper : helpers) helper = std::jthread(run);
  run();
  helpers.clear();
  if (first_error) std::rethrow_exception(first_error);
}

}  // namespace friends4::cli
