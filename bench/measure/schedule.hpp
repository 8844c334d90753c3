// Shares the time of a comparison or a ranking among its contests and layouts. No process and no
// printing.
#pragma once

#include <functional>

#include "bench/stats/evidence.hpp"

namespace friends4::bench {

/// Contenders that run in rounds, each in turn: the two sides of a benchmark, or all of a case.
class Contest {
 public:
  virtual ~Contest() = default;

  /// Until too many have failed.
  [[nodiscard]] virtual bool is_open() const = 0;
  [[nodiscard]] virtual bool wants_rounds() const = 0;
  /// Whether it has seen too few starts of the programs to rule out slow ones.
  [[nodiscard]] virtual bool wants_starts() const = 0;
  /// How many more a verdict needs at the least, each in a visit of its own.
  [[nodiscard]] virtual std::size_t rounds_missing() const = 0;
  [[nodiscard]] virtual WholeRunNeed whole_run_need() const = 0;
  virtual void end_visit() = 0;
};

struct Timetable {
  /// A visit runs each open contest for a while, in one layout.
  std::function<void(std::size_t layout)> begin_visit;
  /// Seconds since the measuring began.
  std::function<double()> now;
  double seconds = 0;
  std::size_t layouts = 1;
  std::size_t whole_runs_at_once = 1;
  /// If set, a contest that lacks what a verdict needs when the time is spent still gets it. This
  /// is first told how many seconds that will take.
  std::function<void(double seconds)> announce_overtime = {};
};

struct RoundRequest {
  std::size_t contest = 0;
  std::size_t layout = 0;
  std::size_t first_side = 0;  ///< Counted round and round the sides.
  bool is_warm_up = false;     ///< Then its timings do not count.
};

/// What a round has taken of the time.
struct Spent {
  double seconds = 0;         ///< In the samples, without any start or warm-up.
  double set_up_seconds = 0;  ///< In the benchmarks' first runs in these processes.
  bool shared_core = false;   ///< Only of whole runs.
};

/// These measure, and tell the contests. They give nothing if the measuring must end at once.
struct Rounds {
  std::function<std::optional<Spent>(const RoundRequest& request)> take_short;
  /// A round of whole runs for each contest, of which there are up to `whole_runs_at_once`.
  std::function<std::vector<Spent>(const std::vector<std::size_t>& contests)> take_whole;
};

/// Takes short rounds and whole runs, until each contest is settled or the time is spent.
void run_schedule(const std::vector<Contest*>& contests, const Timetable& timetable,
                  const Rounds& rounds);

}  // namespace friends4::bench
