// The contenders of one case that are still in, and what their samples have cost.
#pragma once

#include "bench/run/sampler.hpp"
#include "bench/stats/ranking.hpp"
#include "lineup.hpp"

namespace friends4::bench {

class Roster {
 public:
  /// `blank` has the margin and the layouts.
  Roster(Lineup lineup, ranking::Case blank, Sampler& sampler, Metric metric);

  /// Runs each contender once, and puts out those that fail or take half of the time that is left.
  void try_each();
  /// Puts out those whose counter differs from that of `trusted`, or else from that of the most.
  /// False if some answers could not be compared.
  bool check_answers(const std::string& counter, const std::string& trusted);

  /// Adds a round, and gives its number.
  std::size_t begin(ranking::Round round);
  /// Of one benchmark on its sides. If one has failed, that is put out and no cost is kept. Returns
  /// whether they were kept.
  bool record(std::size_t round, const std::string& benchmark, const Samples& samples);

  /// Those with a contender that is still in.
  [[nodiscard]] std::vector<std::string> benchmarks() const;
  [[nodiscard]] const Lineup& lineup() const { return lineup_; }
  /// One clock serves all, so it is the wall's if any of them needs that.
  [[nodiscard]] bool by_wall_clock() const;
  [[nodiscard]] const ranking::Case& rounds() const { return by_wall_clock() ? wall_ : own_; }

 private:
  /// The numbers of the entrants that give this benchmark's samples.
  [[nodiscard]] std::vector<std::size_t> entrants_of(const std::string& benchmark) const;
  bool admit(const std::string& benchmark, const Samples& samples);
  void put_out(std::size_t entrant, const std::string& reason, bool has_failed = false);

  Lineup lineup_;
  Sampler& sampler_;
  Metric metric_;
  ranking::Case own_;  // By the metric, and so by the clock that each benchmark asks for.
  ranking::Case wall_;
  bool asks_for_wall_clock_ = false;
};

}  // namespace friends4::bench
