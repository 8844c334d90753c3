// From the observations of cases to ratios, ties and picks.
#pragma once

#include <set>

#include "case.hpp"

namespace friends4::bench::ranking {

struct Method {
  Metric metric = {};
  bool is_exact = false;      ///< Each contender has one cost, which has no noise.
  std::string baseline = {};  ///< What the ratios are against. Where it is not ranked, the pick.
  std::string wrapper = {};   ///< It only calls another, so it gives way to one that it ties with.
};

struct Entry {
  std::string name;
  double cost = 0;                  ///< Over several cases, the geometric mean.
  Estimate ratio = {1, 1, 1};       ///< Of its cost to the base's. Against 0 it is not finite.
  Verdict verdict = Verdict::same;  ///< Against the pick. Unless it is slower, it is tied.
  Difference behind = {};           ///< Likewise.
};

/// Of the contenders that are ranked in each of some cases.
struct Standings {
  std::string pick = {};            ///< Empty if there is none.
  std::vector<Entry> entries = {};  ///< The lowest cost first.
  std::size_t cases = 0;
  std::string base = {};  ///< What the ratios are against.

  [[nodiscard]] const Entry* find(const std::string& name) const;
  [[nodiscard]] bool is_tied(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> tied() const;
  /// How many times as much `slower` costs as `faster`, if both are here and cost something.
  [[nodiscard]] std::optional<double> lead(const std::string& faster,
                                           const std::string& slower) const;
  /// The best that is surely behind the pick, or nothing.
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
  /// Over the cases of one that cannot take them all, if it beats the overall pick there.
  Standings where_it_runs = {};
  std::set<std::string> failed = {};  ///< In any case.
};

/// The name of the best contender so far. Empty if none has been measured.
std::string leader_of(const Case& of);

Ranking rank(const std::vector<Case>& cases, const Method& method);

}  // namespace friends4::bench::ranking
