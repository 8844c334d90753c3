#include "growth.hpp"

#include <algorithm>
#include <cmath>

#include "core/support/mapped.hpp"

namespace friends4::bench {
namespace {

using Growths = std::map<std::string, Growth>;

constexpr const char* now_inlined = "is now inlined";

// Joins the counts and the times of each function and line. What shrank keeps its name from OLD.
Growths growths_in(const ProfilePair& pair, Rules rules) {
  Growths growths;
  for (const auto& [key, part] : pair.before.counted.parts)
    growths[key] = {key, part.name, part.counts};
  for (const auto& [key, part] : pair.after.counted.parts) {
    Growth& growth = growths[key];
    const bool shrank = part.counts.cost() < growth.before.cost();
    growth = {key, shrank ? growth.name : part.name, growth.before, part.counts};
  }
  const double old_cost = std::max(pair.before.counted.total.cost(), 1.0);
  for (auto& [key, each] : growths) each.work = (each.after.cost() - each.before.cost()) / old_cost;

  for (const auto& [key, time] : growth_by_key(pair, rules)) {
    const bool shrank = time.growth.value < 0 || !pair.after.time.names.contains(key);
    Growth& growth = growths[key];
    growth.key = key;
    growth.name = (shrank ? pair.before : pair.after).time.names.at(key);
    growth.time = time;
  }
  return growths;
}

// Marks the functions that one side inlines and the other calls often enough to explain the change.
void note_inlining(Growths& growths, const CountProfile& before, const CountProfile& after) {
  constexpr double most_instructions_in_a_call = 40;
  const double added = after.total.instructions - before.total.instructions;
  const CountProfile& calling = added > 0 ? after : before;
  const CountProfile& inlining = added > 0 ? before : after;
  for (const auto& [key, calls] : calling.calls) {
    const double extra_calls = calls - (inlining.calls.contains(key) ? inlining.calls.at(key) : 0);
    const bool explains_it = most_instructions_in_a_call * extra_calls > std::abs(added);
    if (explains_it && growths.contains(key) && inlining.inlined.contains(key))
      growths[key].inlining = added > 0 ? "is no longer inlined" : now_inlined;
  }
}

// Sorts each growth into its list of `causes`.
void fill_lists(Causes& causes, const Growths& growths, double old_cost) {
  // Allocations get a bonus, so the line that allocates comes before the closing brace that frees.
  const double work_of_allocation = 100 / std::max(old_cost, 1.0);
  std::vector<Growth> sorted = mapped(growths, &Growths::value_type::second);
  std::ranges::stable_sort(sorted, std::greater(), [&](const Growth& each) {
    const bool is_by_work = each.part == each.work;
    const double allocations = each.after.allocations - each.before.allocations;
    const double bonus = is_by_work ? work_of_allocation * allocations : 0;
    return std::tuple(!each.inlining.empty(), each.is_sure(), std::abs(each.part + bonus));
  });
  for (const Growth& each : sorted) {
    const double direction = each.part != 0 ? each.part : each.work;
    const bool shrank = each.inlining.empty() ? direction < 0 : each.inlining == now_inlined;
    Breakdown& lists = is_line(each.key) ? causes.lines : causes.functions;
    (shrank ? lists.shrank : lists.grew).push_back(each);
  }
}

// Splits the change by time if that names a function, or if only the time changed and the batches
// are too few to be sure of any. Otherwise the counts split it.
Causes causes_in(const ProfilePair& pair, bool counts_changed, Rules rules) {
  Growths growths = growths_in(pair, rules);
  double time_change = 0;
  if (pair.has_times()) {
    const bool is_from_nothing = pair.before.time.names.empty();
    time_change = is_from_nothing ? 1 : whole_growth(pair, rules.alarm_alpha).growth.value;
  }
  // Stacks are sampled in one layout, by whose luck any function may gain or lose. So where the
  // counts explain much of the change, only a function whose own counts changed can be its cause.
  const double old_cost = pair.before.counted.total.cost();
  const double counted_change = pair.after.counted.total.cost() / old_cost - 1;
  if (counts_changed && std::abs(counted_change) > std::abs(time_change) / 4) {
    note_inlining(growths, pair.before.counted, pair.after.counted);
    for (auto& [key, each] : growths) {
      if (each.time) each.time->is_sure &= std::abs(each.work / counted_change) > 0.1;
    }
  }

  const bool time_names_a_function = std::ranges::any_of(
      growths, [](const auto& each) { return !is_line(each.first) && each.second.is_sure(); });
  const bool too_few_to_be_sure = pair.after.time.batches.size() < 2 * fewest_batches;
  const bool only_time_changed = !counts_changed && std::abs(time_change) > 5 * rules.threshold;
  const bool by_time = time_names_a_function || (only_time_changed && too_few_to_be_sure);
  if (!by_time && !counts_changed) return {};

  Causes causes{by_time, by_time ? time_change : 0};
  Growths notable;
  for (auto& [key, each] : growths) {
    each.part = by_time ? each.time.value_or(TimeGrowth()).growth.value : each.work;
    const bool is_large = std::abs(each.part) > rules.threshold / 4;
    if (each.is_sure() || is_large || !each.inlining.empty() || (counts_changed && each.work != 0))
      notable[key] = each;
    if (!by_time && !is_line(key)) causes.change += each.work;
  }
  fill_lists(causes, notable, old_cost);
  return causes;
}

// Returns true if Callgrind never ran much of the sampled code. That happens when a program chooses
// its instruction set at run time, since Valgrind hides AVX-512.
bool ran_other_code(const Profile& profile) {
  double all = 0;
  double uncounted = 0;
  for (const auto& [address, time] : profile.time.instructions) {
    all += time;
    uncounted += profile.counted.executed.contains(address) ? 0 : time;
  }
  return uncounted > all / 3;
}

// The margin on the cost is wider, since simulated misses vary with the code's place in memory.
bool counts_differ(const Counts& before, const Counts& after) {
  return std::abs(after.instructions - before.instructions) > 0.002 * before.instructions ||
         std::abs(after.cost() - before.cost()) > 0.01 * before.cost();
}

// Leaves OLD with only NEW's totals, so that each part grows from nothing by its share of them.
void forget_old_side(ProfilePair& pair) {
  pair.before = {};
  pair.before.counted.total = pair.after.counted.total;
  for (const TimeBatch& batch : pair.after.time.batches)
    pair.before.time.batches.push_back({batch.total});
}

BenchmarkGrowth growth_of(ProfilePair& pair, Subject subject, Rules rules) {
  BenchmarkGrowth benchmark{.name = pair.benchmark, .verdict = pair.timing.verdict};
  if (pair.has_counts()) benchmark.counts = {pair.before.counted.total, pair.after.counted.total};
  benchmark.counts_changed = counts_differ(pair.before.counted.total, pair.after.counted.total);
  if (pair.has_times()) benchmark.flame = build_flame(pair);
  if (pair.has_times() || pair.timing.change)
    benchmark.time = whole_growth(pair, rules.alarm_alpha);
  if (subject == Subject::revisions) benchmark.moves = merge_moved_functions(pair);
  if (subject == Subject::contenders) merge_namesakes(pair);
  if (subject == Subject::one) forget_old_side(pair);

  const bool changed = subject == Subject::one ? pair.has_counts() : benchmark.counts_changed;
  if (pair.has_counts() && (ran_other_code(pair.before) || ran_other_code(pair.after))) {
    ProfilePair only_counts = pair;
    ProfilePair only_times = pair;
    only_counts.before.time = only_counts.after.time = {};
    only_times.before.counted = only_times.after.counted = {};
    benchmark.counted_apart = causes_in(only_counts, changed, rules);
    benchmark.causes = causes_in(only_times, /*counts_changed=*/false, rules);
  } else {
    benchmark.causes = causes_in(pair, changed, rules);
  }
  return benchmark;
}

void add_weighted(Growth& sum, const Growth& growth, double weight) {
  sum.before.add(growth.before, weight);
  sum.after.add(growth.after, weight);
  sum.work += weight * growth.work;
  sum.part += weight * growth.part;
  if (!growth.inlining.empty()) sum.inlining = growth.inlining;
  if (!growth.time) return;
  TimeGrowth& time = sum.time ? *sum.time : sum.time.emplace();
  for (const auto figure : {&Estimate::value, &Estimate::low, &Estimate::high})
    time.growth.*figure += weight * growth.time->growth.*figure;
  time.old_nanoseconds += weight * growth.time->old_nanoseconds;
  time.new_nanoseconds += weight * growth.time->new_nanoseconds;
  time.is_sure |= growth.time->is_sure;
}

}  // namespace

Explanation find_growth(std::vector<ProfilePair>& pairs, double threshold, Subject subject) {
  Explanation explanation{subject};
  if (pairs.empty()) return explanation;
  const double weight = 1 / static_cast<double>(pairs.size());
  Growths means;
  for (ProfilePair& pair : pairs) {
    explanation.benchmarks.push_back(growth_of(pair, subject, {threshold, weight * report_alpha}));
    const auto& [by_time, change, functions, lines] = explanation.benchmarks.back().causes;
    explanation.causes.change += weight * change;
    for (const auto* list : {&functions.grew, &functions.shrank, &lines.grew, &lines.shrank}) {
      for (const Growth& each : *list)
        add_weighted(means.insert({each.key, {each.key, each.name}}).first->second, each, weight);
    }
  }
  fill_lists(explanation.causes, means, pairs.front().before.counted.total.cost());
  return explanation;
}

}  // namespace friends4::bench
