#include "growth.hpp"

#include <algorithm>
#include <cmath>

namespace friends4::bench {
namespace {

using Growths = std::map<std::string, Growth>;

/// Functions or lines, as each half of a profile has them.
struct PartKind {
  std::map<std::string, Profile::Part> Profile::*counted;
  TimeShares::ByKey TimeShares::*sampled;
};
constexpr PartKind function_parts{&Profile::functions, &TimeShares::functions};
constexpr PartKind line_parts{&Profile::lines, &TimeShares::lines};

constexpr const char* now_inlined = "is now inlined";

// What shrank goes by its name in OLD.
void add_counts(Growths& growths, const ProfilePair& pair, PartKind kind) {
  for (const auto& [key, part] : pair.before.*kind.counted)
    growths[key] = {key, part.name, part.counts};
  for (const auto& [key, part] : pair.after.*kind.counted) {
    Growth& growth = growths[key];
    const bool shrank = part.counts.cost() < growth.before.cost();
    growth = {key, shrank ? growth.name : part.name, growth.before, part.counts};
  }
  for (auto& [key, growth] : growths)
    growth.work =
        (growth.after.cost() - growth.before.cost()) / std::max(pair.before.total.cost(), 1.0);
}

void add_time(Growths& growths, const ProfilePair& pair, PartKind kind, Rules rules) {
  for (const auto& [key, time] : grow_time(pair.time, kind.sampled, rules)) {
    const bool shrank = time.growth.value < 0 || !pair.time.after.names.contains(key);
    Growth& growth = growths[key];
    growth.key = key;
    growth.name = (shrank ? pair.time.before : pair.time.after).names.at(key);
    growth.time = time;
  }
}

// A call costs some tens of instructions at most, so there must be enough to explain the change.
void note_inlining(Growths& functions, const ProfilePair& pair) {
  const double more = pair.after.total.instructions - pair.before.total.instructions;
  const Profile& calling = more > 0 ? pair.after : pair.before;
  const Profile& inlining = more > 0 ? pair.before : pair.after;
  for (const auto& [key, calls] : calling.calls) {
    const double were = inlining.calls.contains(key) ? inlining.calls.at(key) : 0;
    if (functions.contains(key) && inlining.inlined.contains(key) &&
        40 * (calls - were) > std::abs(more))
      functions[key].inlining = more > 0 ? "is no longer inlined" : now_inlined;
  }
}

Breakdown largest_first(const Growths& growths, double old_cost) {
  // Memory is freed at a closing brace, which says little. So the line that allocates it comes
  // first.
  const double work_of_allocation = 100 / std::max(old_cost, 1.0);
  const auto size = [&](const Growth& each) {
    const double allocations = each.after.allocations - each.before.allocations;
    const double bonus = each.part == each.work ? work_of_allocation * allocations : 0;
    return std::tuple(!each.inlining.empty(), each.is_sure(), std::abs(each.part + bonus));
  };
  Breakdown split;
  for (const auto& [key, growth] : growths) {
    const double direction = growth.part != 0 ? growth.part : growth.work;
    const bool shrank = growth.inlining.empty() ? direction < 0 : growth.inlining == now_inlined;
    (shrank ? split.shrank : split.grew).push_back(growth);
  }
  for (auto* list : {&split.grew, &split.shrank})
    std::ranges::stable_sort(*list, std::greater(), size);
  return split;
}

// The time decides where it names a function, or where it is all there is and the batches were too
// few to be sure of any.
Causes causes_in(const ProfilePair& pair, bool counts_changed, Rules rules) {
  Growths functions;
  Growths lines;
  add_counts(functions, pair, function_parts);
  add_counts(lines, pair, line_parts);
  add_time(functions, pair, function_parts, rules);
  add_time(lines, pair, line_parts, rules);

  const bool is_from_nothing =
      !pair.time.batches.empty() && pair.time.batches[0].before.functions.empty();
  double time_change = is_from_nothing ? 1 : 0;
  if (!pair.time.batches.empty())
    time_change += whole_growth(pair.time, rules.alarm_alpha).growth.value;
  // Stacks are sampled in one layout, by whose luck any function may gain or lose. So where the
  // counts explain much of the change, only a function whose own counts changed can be its cause.
  const double counted_change = pair.after.total.cost() / pair.before.total.cost() - 1;
  if (counts_changed && !is_from_nothing && std::abs(counted_change) > std::abs(time_change) / 4) {
    note_inlining(functions, pair);
    for (Growths* growths : {&functions, &lines}) {
      for (auto& [key, each] : *growths) {
        if (each.time) each.time->is_sure &= std::abs(each.work / counted_change) > 0.1;
      }
    }
  }
  const bool is_a_guess = !counts_changed && pair.time.batches.size() < 2 * fewest_batches &&
                          std::abs(time_change) > 5 * rules.threshold;
  const bool by_time = is_a_guess || std::ranges::any_of(functions, [](const auto& each) {
                         return each.second.is_sure();
                       });
  if (!by_time && !counts_changed) return {};
  for (Growths* growths : {&functions, &lines}) {
    for (auto& [key, each] : *growths)
      each.part = !by_time ? each.work : each.time ? each.time->growth.value : 0;
    std::erase_if(*growths, [&](const auto& entry) {
      const Growth& each = entry.second;
      return !each.is_sure() && each.inlining.empty() &&
             std::abs(each.part) <= rules.threshold / 4 && (!counts_changed || each.work == 0);
    });
  }
  double work_change = 0;
  for (const auto& [key, each] : functions) work_change += each.work;
  const double old_cost = pair.before.total.cost();
  return {by_time, by_time ? time_change : work_change, largest_first(functions, old_cost),
          largest_first(lines, old_cost)};
}

// As when a program chooses its instructions at run time, and Valgrind hides some from it.
bool ran_other_code(const Sampled& sampled, const Profile& counted) {
  double all = 0;
  double uncounted = 0;
  for (const auto& [address, time] : sampled.instructions) {
    all += time;
    uncounted += counted.executed.contains(address) ? 0 : time;
  }
  return uncounted > all / 3;
}

// All of NEW is growth, against a whole of its own size.
void forget_old_side(ProfilePair& pair) {
  pair.before = {.total = pair.after.total, .functions = {}, .lines = {}};
  for (TimeBatch& batch : pair.time.batches) batch.before = {batch.after.total};
}

BenchmarkGrowth growth_of(ProfilePair& pair, Subject subject, Rules rules) {
  BenchmarkGrowth benchmark{.name = pair.benchmark, .verdict = pair.time.timing.verdict};
  if (pair.has_counts()) benchmark.counts = {pair.before.total, pair.after.total};
  if (!pair.time.batches.empty()) benchmark.flame = build_flame(pair.benchmark, pair.time.batches);
  if (!pair.time.batches.empty() || pair.time.timing.change)
    benchmark.time = whole_growth(pair.time, rules.alarm_alpha);
  if (subject == Subject::revisions) benchmark.moves = merge_moved_functions(pair);
  if (subject == Subject::contenders) merge_namesakes(pair);
  if (subject == Subject::one) forget_old_side(pair);

  const bool counts_changed =
      subject == Subject::one ? pair.has_counts() : benchmark.counts_changed();
  if (pair.has_counts() &&
      (ran_other_code(pair.time.before, subject == Subject::one ? pair.after : pair.before) ||
       ran_other_code(pair.time.after, pair.after))) {
    benchmark.counted_apart =
        causes_in({pair.benchmark, pair.before, pair.after}, counts_changed, rules);
    benchmark.causes = causes_in({.benchmark = pair.benchmark, .time = pair.time}, false, rules);
  } else {
    benchmark.causes = causes_in(pair, counts_changed, rules);
  }
  return benchmark;
}

void add_weighted(TimeGrowth& sum, const TimeGrowth& part, double weight) {
  sum.growth = {sum.growth.value + weight * part.growth.value,
                sum.growth.low + weight * part.growth.low,
                sum.growth.high + weight * part.growth.high};
  sum.old_nanoseconds += weight * part.old_nanoseconds;
  sum.new_nanoseconds += weight * part.new_nanoseconds;
  sum.is_sure |= part.is_sure;
}

Breakdown mean_over(const std::vector<BenchmarkGrowth>& benchmarks, Breakdown Causes::*parts,
                    double old_cost) {
  const double weight = 1 / static_cast<double>(benchmarks.size());
  Growths means;
  for (const BenchmarkGrowth& benchmark : benchmarks) {
    for (const auto list : {&Breakdown::grew, &Breakdown::shrank}) {
      for (const Growth& growth : benchmark.causes.*parts.*list) {
        Growth& sum = means.emplace(growth.key, Growth{growth.key, growth.name}).first->second;
        sum.before.add(growth.before, weight);
        sum.after.add(growth.after, weight);
        if (!growth.inlining.empty()) sum.inlining = growth.inlining;
        sum.work += weight * growth.work;
        sum.part += weight * growth.part;
        if (growth.time)
          add_weighted(sum.time ? *sum.time : sum.time.emplace(), *growth.time, weight);
      }
    }
  }
  return largest_first(means, old_cost);
}

}  // namespace

bool BenchmarkGrowth::counts_changed() const {
  if (!counts) return false;
  const auto& [before, after] = *counts;
  return std::abs(after.instructions - before.instructions) > 0.002 * before.instructions ||
         std::abs(after.cost() - before.cost()) > 0.01 * before.cost();
}

Explanation find_growth(std::vector<ProfilePair>& pairs, double threshold, Subject subject) {
  Explanation explanation{subject};
  if (pairs.empty()) return explanation;
  const auto count = static_cast<double>(pairs.size());
  for (ProfilePair& pair : pairs) {
    explanation.benchmarks.push_back(growth_of(pair, subject, {threshold, report_alpha / count}));
    explanation.causes.change += explanation.benchmarks.back().causes.change / count;
  }
  const double old_cost = pairs.front().before.total.cost();
  explanation.causes.functions = mean_over(explanation.benchmarks, &Causes::functions, old_cost);
  explanation.causes.lines = mean_over(explanation.benchmarks, &Causes::lines, old_cost);
  return explanation;
}

}  // namespace friends4::bench
