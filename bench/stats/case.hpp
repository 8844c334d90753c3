// One task, the contenders that do it, and what is known of each. `compare` has a case of OLD and
// NEW for each benchmark, and `rank` a case of any number.
#pragma once

#include <string>

#include "difference.hpp"
#include "metric.hpp"

namespace friends4::bench {

enum class Status {
  running,
  absent,       ///< It has no such benchmark or counter, or cannot take the task.
  skipped,      ///< By its own choice.
  failed,       ///< By a crash, a hang, an error or a wrong answer.
  out_of_time,  ///< One run would take too much of the limit.
};

/// One benchmark on one side.
struct Contender {
  std::string name;
  Observations costs = {};       ///< By the metric; for time, by the clock that it asks for.
  Observations wall_times = {};  ///< Only if the metric is time.
  std::string benchmark = {};
  std::size_t side = 0;
  Status status = Status::running;
  std::string why_out = {};
  double tie_breaker = 0;  ///< In a ranking, the lowest of these wins among equal costs.

  [[nodiscard]] bool is_running() const { return status == Status::running; }
  void drop(Status reason, std::string why) {
    status = reason;
    why_out = std::move(why);
  }
};

/// Some contenders of one case, which run together.
using Contenders = std::vector<Contender*>;

enum class Clocks {
  cpu,
  wall,  ///< A contender asks for it.
  both,  ///< One waits, or hands work to others. The wall clock leads.
};

/// What a benchmark says that it processes.
struct Throughput {
  double in_each_iteration = 0;
  std::string unit = {};
};

struct Case {
  std::vector<std::string> parts;  ///< Of its name, such as "find" and "1024".
  std::vector<Contender> contenders = {};
  Rules rules = {};
  Metric metric = {};
  /// Whether the others are set against the first contender, and not against the best.
  bool first_is_reference = false;
  bool counts_overall = true;  ///< In a ranking over several cases.

  // What measuring finds out.
  Clocks clocks = Clocks::cpu;
  bool answers_compared = false;
  Throughput throughput = {};  ///< Of the last contender.
  double seconds_for_invocation = 0;
  double seconds = 0;
  double counted_iterations = 0;  ///< Those that an exact metric covers.

  [[nodiscard]] std::string name() const;
  [[nodiscard]] Contenders running();
  [[nodiscard]] const Observations& costs_of(const Contender& contender) const {
    return clocks == Clocks::cpu ? contender.costs : contender.wall_times;
  }
  /// Nothing until both have been measured.
  [[nodiscard]] std::optional<Difference> difference(const Contender& reference,
                                                     const Contender& rival,
                                                     View coarsest = View::full_runs) const;
};

/// "find/1024"
std::string name_of(const std::vector<std::string>& parts);
/// Less one part. In the middle, an N holds its place.
std::string name_without(std::vector<std::string> parts, std::size_t place);

/// Shares `alpha` among every two contenders of each case, since any may turn out to be the best.
void share_alarm_alpha(std::vector<Case>& cases, double alpha = report_alpha);

}  // namespace friends4::bench
