// Runs a benchmark as its author would: in a new process, for iterations that the library chooses.
#pragma once

#include <set>

#include "habits.hpp"
#include "side.hpp"

namespace friends4::bench {

/// Whether a run of one iteration went mostly to a set-up that is worth sparing.
bool has_slow_set_up(const Sample& run);

struct WholeRun {
  std::string name;
  std::size_t layout = 0;
  std::size_t seat = 0;  ///< Runs with the same one share a core, where they can.
  Samples samples = {};
  bool shared_core = false;  ///< Then its wall times mean nothing.
};

class PlainRuns {
 public:
  /// With `spares_set_up`, a benchmark whose set-up is slow has just one iteration as its first
  /// run.
  PlainRuns(Sides sides, SampleLimits limits, bool spares_set_up = false);
  void set_limits(SampleLimits limits) { limits_ = limits; }

  /// The sides that have this benchmark and were not withdrawn from it. Its samples are theirs.
  [[nodiscard]] Sides sides_of(const std::string& name) const;
  /// So that the others can go on where one fails.
  void withdraw(const std::string& name, const Side* side);

  /// A brief run of each side by itself, which shows the benchmark's habits. It is made only once.
  const Samples& first_run(const std::string& name);
  Habits& habits(const std::string& name) { return habits_[name]; }
  /// The one to pin it to.
  std::optional<int> core_for(const std::string& name);

  /// Fills in the samples, of the library's full length. Where `may_share_core` and the habits
  /// allow it, the sides start together on one core, and so meet the same noise.
  void run_whole(std::vector<WholeRun>& runs, bool may_share_core = true);
  /// So many whole runs can each have a core.
  static std::size_t whole_runs_at_once();

 private:
  [[nodiscard]] Sample run(const Side& side, const WholeRun& which, const std::string& min_time,
                           std::optional<int> core, support::Seconds timeout) const;
  Samples run_in_turn(const WholeRun& which, const std::string& min_time, std::optional<int> core);
  void run_together(const std::vector<WholeRun*>& runs);

  Sides sides_;
  SampleLimits limits_;
  bool spares_set_up_;
  std::map<std::string, Samples> first_runs_;
  std::map<std::string, Habits> habits_;
  std::set<std::pair<std::string, const Side*>> withdrawn_;
};

}  // namespace friends4::bench
