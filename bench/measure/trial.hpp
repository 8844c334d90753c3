// One benchmark's way to a verdict, by the clock that its habits call for.
#pragma once

#include "schedule.hpp"
#include "verdict.hpp"

namespace friends4::bench {

struct Pair {
  std::optional<Series> before;  ///< Nothing where a side has no such benchmark.
  std::optional<Series> after;
  double seconds = 0;             ///< What the two samples took, without any start or warm-up.
  bool needs_wall_clock = false;  ///< It waits, or hands work to others.
  bool had_new_processes = false;
  double set_up_seconds = 0;  ///< What the benchmark's first run in these processes took before.
  bool shared_core = false;   ///< Only of a whole run.
};

class Trial final : public Contest {
 public:
  Trial(const std::string& name, Rules rules, std::size_t layouts);

  /// Takes no timing from the pair. False if a side is missing or has failed, which ends the trial.
  bool admit(const Pair& pair);
  void add_short(std::size_t layout, const Pair& pair);
  void end_visit() override;
  void add_whole(const Pair& pair);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// False for a line in a program's list that is no benchmark.
  [[nodiscard]] bool exists() const { return exists_; }
  [[nodiscard]] bool is_open() const override { return exists_ && !cut_short_; }
  [[nodiscard]] bool wants_rounds() const override { return is_open() && leading().wants_pairs(); }
  [[nodiscard]] bool wants_starts() const override { return is_open() && leading().wants_starts(); }
  [[nodiscard]] std::size_t rounds_missing() const override {
    return is_open() ? leading().pairs_missing() : 0;
  }
  [[nodiscard]] WholeRunNeed whole_run_need() const override;
  [[nodiscard]] Change conclude() const;

 private:
  [[nodiscard]] bool wall_leads() const { return needs_wall_clock_ && !wall_.is_empty(); }
  [[nodiscard]] const Evidence& leading() const { return wall_leads() ? wall_ : own_; }

  std::string name_;
  Evidence own_;  // By the clock that the benchmark asks for, usually the CPU's.
  Evidence wall_;
  bool asks_for_wall_clock_ = false;
  bool needs_wall_clock_ = false;
  bool visit_is_new_ = true;
  bool exists_ = true;
  std::optional<Change> cut_short_;
};

}  // namespace friends4::bench
