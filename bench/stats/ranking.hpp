// From the observations of cases to ratios, ties and picks.
#pragma once

#include <set>

#include "case.hpp"

namespace friends4::bench::ranking {

struct Method {
  Metric metric = {};
  bool is_exact = false;      ///< Whether each contender has one cost, without noise.
  std::string baseline = {};  ///< Ratios are against it where it is ranked, else against the pick.
  std::string wrapper = {};   ///< A contender that only calls another, and so loses any tie.
};

struct Entry {
  std::string name;
  double cost = 0;                  ///< Over several cases, this is the geometric mean.
  Estimate ratio = {1, 1, 1};       ///< Its cost over the base's. Infinite if the base's is 0.
  Verdict verdict = Verdict::same;  ///< Any verdict but `slower` is a tie with the pick.
  Difference behind = {};           ///< How far it is behind the pick.
};

/// The order of the contenders over a set of cases. Only those that ran in all of them are in it.
struct Standings {
  std::string pick = {};            ///< The winner, or "" if there is none.
  std::vector<Entry> entries = {};  ///< The lowest cost first.
  std::size_t cases = 0;
  std::string base = {};  ///< What the ratios are against.

  [[nodiscard]] const Entry* find(const std::string& name) const;
  [[nodiscard]] bool is_tied(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> tied() const;
  /// Returns the cost of `slower` over that of `faster`, or nullopt if one is missing or 0.
  [[nodiscard]] std::optional<double> lead(const std::string& faster,
                                           const std::string& slower) const;
  /// Returns the best contender that is surely behind the pick, or "" if there is none.
  [[nodiscard]] std::string runner_up() const;
};

struct RankedCase : Standings {
  std::vector<std::string> parts = {};
  std::vector<Contender> unranked = {};
};

struct Ranking {
  Method method;
  std::vector<RankedCase> cases = {};
  Standings overall = {};
  /// If a contender cannot run some cases but beats the overall pick in the others, these are the
  /// standings over the cases that it can run. Otherwise they are empty.
  Standings where_it_runs = {};
  std::set<std::string> failed = {};  ///< The contenders that failed in at least one case.
};

/// Returns the name of the best contender so far, or "" if none has been measured.
std::string leader_of(const Case& task);

Ranking rank(const std::vector<Case>& cases, const Method& method);

}  // namespace friends4::bench::ranking
