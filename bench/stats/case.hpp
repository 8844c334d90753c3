// One task, the contenders that do it, and what is known of each. `compare` has a case of OLD and
// NEW for each benchmark, and `rank` a case of any number.
#pragma once

#include "core/support/mapped.hpp"
#include "difference.hpp"
#include "metric.hpp"

namespace friends4::bench {

enum class Status {
  running,
  absent,       ///< It has no such benchmark or counter, or cannot take the task.
  skipped,      ///< It chose not to run.
  failed,       ///< It crashed, hung, reported an error or gave a wrong answer.
  out_of_time,  ///< One run would take too much of the time limit.
};

/// One benchmark on one side.
struct Contender {
  std::string name;
  Observations costs = {};       ///< For time, these are by the clock that the benchmark asks for.
  Observations wall_times = {};  ///< The same runs by the wall clock, if the metric is time.
  std::string benchmark = {};
  std::size_t side = 0;  ///< An index into the runner's sides. In a comparison, 0 is OLD.
  Status status = Status::running;
  std::string drop_reason = {};  ///< Why it was dropped, in words for the report.
  double tie_breaker = 0;        ///< In a ranking, the lowest of these wins among equal costs.

  [[nodiscard]] bool is_running() const { return status == Status::running; }
  void drop(Status reason, std::string why) {
    status = reason;
    drop_reason = std::move(why);
  }
};

/// Some contenders of one case, which run together.
using Contenders = std::vector<Contender*>;

/// Which times a case is judged by.
enum class Clocks {
  cpu,
  wall,  ///< A contender asks for wall time.
  both,  ///< A contender waits or has threads. Wall time decides, and CPU time is checked too.
};

/// The bytes or items that a benchmark reports as processed.
struct Throughput {
  double in_each_iteration = 0;
  std::string unit = {};
};

/// Joins the parts of a name, as in "find/1024".
std::string name_of(const std::vector<std::string>& parts);
/// Joins all parts but the one at `place`. A middle part becomes N instead: "find/N/threads:2".
std::string name_without(std::vector<std::string> parts, std::size_t place);

struct Case {
  std::vector<std::string> parts;  ///< The parts of its name, such as "find" and "1024".
  std::vector<Contender> contenders = {};
  Rules rules = {};
  Metric metric = {};
  /// True in a comparison, where the reference is OLD. In a ranking it is the best so far.
  bool first_is_reference = false;
  bool counts_overall = true;  ///< Whether a ranking includes it in the overall mean.

  // Measuring fills in the rest.
  Clocks clocks = Clocks::cpu;
  bool answers_compared = false;
  Throughput throughput = {};         ///< The last contender's, which in a comparison is NEW.
  double seconds_for_invocation = 0;  ///< What one more invocation would cost.
  double seconds = 0;                 ///< The time spent on it so far.
  double counted_iterations = 0;      ///< The iterations that an exact metric was counted over.

  [[nodiscard]] std::string name() const { return name_of(parts); }
  [[nodiscard]] Contenders running() {
    return filtered(addresses_of<Contender>(contenders), &Contender::is_running);
  }
  [[nodiscard]] bool has_rivals() const {
    return std::ranges::count_if(contenders, &Contender::is_running) > 1;
  }
  /// Returns the observations by the clock that decides this case.
  [[nodiscard]] const Observations& costs_of(const Contender& contender) const {
    return clocks == Clocks::cpu ? contender.costs : contender.wall_times;
  }
  /// Compares the two by the views up to `coarsest`. Returns nullopt until both are measured.
  [[nodiscard]] std::optional<Difference> difference(const Contender& reference,
                                                     const Contender& rival,
                                                     View coarsest = View::full_runs) const;
};

/// Splits the chance of a false alarm equally among all pairs of contenders (Bonferroni). Every
/// pair within a case counts, since any contender may become the reference.
void share_alarm_alpha(std::vector<Case>& cases, double alpha = report_alpha);

}  // namespace friends4::bench
