// What the engine asks of the machine. ProcessRunner runs real programs; the tests simulate some.
#pragma once

#include "bench/stats/case.hpp"
#include "traits.hpp"

namespace friends4::bench {

struct Request {
  const Contender* contender = nullptr;
  Length length;
};

using Requests = std::vector<Request>;

enum class Scheduling {
  in_turn,
  /// All at once on one core, if their traits allow it. The kernel switches between them, so they
  /// meet the same noise, and each is charged its own CPU time.
  on_one_core,
};

/// Runs benchmarks for the engine. Each function that runs one throws OutOfTime at the deadline.
class Runner {
 public:
  virtual ~Runner() = default;

  /// Times are in seconds. A deadline of INFINITY is none.
  [[nodiscard]] virtual double now() const = 0;
  virtual void set_deadline(double time) = 0;

  /// Makes one brief run with no other side alive, to learn the traits. Later calls reuse it.
  virtual const Sample& first_run(const Contender& contender) = 0;
  virtual const Traits& traits(const Contender& contender) = 0;

  /// From now on samples come from a new process of each side, in a new layout.
  virtual void begin_invocation() = 0;
  virtual Samples sample(const Requests& requests, Scheduling scheduling) = 0;

  /// Makes a full run for each request, in processes that have taken no short samples. With
  /// `on_one_core`, each group gets its own core, so pass at most `groups_at_once` groups.
  virtual std::vector<Samples> run_in_full(const std::vector<Requests>& groups,
                                           Scheduling scheduling) = 0;
  [[nodiscard]] virtual std::size_t groups_at_once() const = 0;
};

}  // namespace friends4::bench
