#include "growth.hpp"

#include <algorithm>
#include <cmath>

#include "core/support/mapped.hpp"

namespace friends4::bench {
namespace {

using Growths = std::map<std::string, Growth>;  // By key.

constexpr const char* now_inlined = "is now inlined";

bool has_name(const Profile& profile, const std::string& key, const std::string& name) {
  return (profile.time.names.contains(key) && profile.time.names.at(key) == name) ||
         (profile.counted.by_key.contains(key) && profile.counted.by_key.at(key).name == name);
}

// The two sides may name one key differently. Code that shrank is shown by its name in OLD, and
// other code by its name in NEW.
std::string name_to_show(const ProfilePair& pair, const Growth& growth) {
  const std::string& key = growth.key;
  if (growth.time) {
    const bool shrank = growth.time->growth.value < 0 || !pair.after.time.names.contains(key);
    return (shrank ? pair.before : pair.after).time.names.at(key);
  }
  const bool shrank = growth.cost_change < 0 || !pair.after.counted.by_key.contains(key);
  return (shrank ? pair.before : pair.after).counted.by_key.at(key).name;
}

// Joins the counts and the times of each function and line.
Growths collect_growths(const ProfilePair& pair, Rules rules) {
  Growths growths;
  for (const auto& [key, code] : pair.before.counted.by_key) growths[key].before = code.counts;
  for (const auto& [key, code] : pair.after.counted.by_key) growths[key].after = code.counts;
  for (const auto& [key, time] : growth_by_key(pair, rules)) growths[key].time = time;
  const double old_cost = std::max(pair.before.counted.total.cost(), 1.0);
  for (auto& [key, each] : growths) {
    each.key = key;
    each.cost_change = (each.after.cost() - each.before.cost()) / old_cost;
    each.name = name_to_show(pair, each);
    each.is_old_line = is_line(key) && !has_name(pair.after, key, each.name);
  }
  return growths;
}

// Sets `Growth::inlining` for each function that the slower side calls and the faster side inlines,
// if the overhead of the extra calls could account for the whole change in instructions.
void mark_inlining(Growths& growths, const CountProfile& before, const CountProfile& after) {
  constexpr double most_instructions_in_a_call = 40;
  const double added = after.total.instructions - before.total.instructions;
  const CountProfile& slower = added > 0 ? after : before;
  const CountProfile& faster = added > 0 ? before : after;
  for (const auto& [key, calls] : slower.calls) {
    const double extra_calls = calls - (faster.calls.contains(key) ? faster.calls.at(key) : 0);
    const bool explains_change = most_instructions_in_a_call * extra_calls > std::abs(added);
    if (explains_change && growths.contains(key) && faster.inlined.contains(key))
      growths[key].inlining = added > 0 ? "is no longer inlined" : now_inlined;
  }
}

// Samples come from one link order, which alone can make a function faster or slower. So a change
// of time stays sure only in code that also has over a tenth of the change in counted cost.
void confirm_times_by_counts(Growths& growths, double whole_cost_change) {
  for (auto& [key, each] : growths) {
    if (each.time) each.time->is_sure &= std::abs(each.cost_change / whole_cost_change) > 0.1;
  }
}

// Splits the growths into functions and lines that grew or shrank, the most important first.
void fill_breakdowns(Causes& causes, const Growths& growths, double old_cost) {
  // Allocations get a bonus, so the line that allocates comes before the closing brace that frees.
  const double bonus_per_allocation = 100 / std::max(old_cost, 1.0);
  std::vector<Growth> sorted = mapped(growths, &Growths::value_type::second);
  std::ranges::stable_sort(sorted, std::greater(), [&](const Growth& each) {
    const bool is_by_cost = each.attributed_change == each.cost_change;
    const double allocations = each.after.allocations - each.before.allocations;
    const double bonus = is_by_cost ? bonus_per_allocation * allocations : 0;
    const double size = std::abs(each.attributed_change + bonus);
    return std::tuple(!each.inlining.empty(), each.is_sure(), size);
  });
  for (const Growth& each : sorted) {
    const double change = each.attributed_change != 0 ? each.attributed_change : each.cost_change;
    const bool shrank = each.inlining.empty() ? change < 0 : each.inlining == now_inlined;
    Breakdown& lists = is_line(each.key) ? causes.lines : causes.functions;
    (shrank ? lists.shrank : lists.grew).push_back(each);
  }
}

double sampled_time_change(const ProfilePair& pair, Rules rules) {
  if (!pair.has_times()) return 0;
  const bool is_one_side = pair.before.time.names.empty();  // Then all its time counts as growth.
  return is_one_side ? 1 : whole_growth(pair, rules.alarm_alpha).growth.value;
}

// Attributes the change to functions and lines. It uses sampled time if some function's time surely
// changed, and otherwise the counted cost. It returns no causes if neither changed.
Causes find_causes(const ProfilePair& pair, bool counts_changed, Rules rules) {
  Growths growths = collect_growths(pair, rules);
  const double time_change = sampled_time_change(pair, rules);
  const double old_cost = pair.before.counted.total.cost();
  const double cost_change = pair.after.counted.total.cost() / old_cost - 1;
  const bool counts_explain_much = std::abs(cost_change) > std::abs(time_change) / 4;
  if (counts_changed && counts_explain_much) {
    mark_inlining(growths, pair.before.counted, pair.after.counted);
    confirm_times_by_counts(growths, cost_change);
  }

  const bool has_sure_function = std::ranges::any_of(
      growths, [](const auto& each) { return !is_line(each.first) && each.second.is_sure(); });
  // In a short run no function is sure. If only time changed, unsure times are better than nothing.
  const bool is_short_run = pair.after.time.batches.size() < 2 * fewest_batches;
  const bool time_changed_much = std::abs(time_change) > 5 * rules.threshold;
  const bool by_time = has_sure_function || (is_short_run && time_changed_much && !counts_changed);
  if (!by_time && !counts_changed) return {};

  Causes causes{.by_time = by_time, .change = by_time ? time_change : 0};
  Growths listed;
  for (auto& [key, each] : growths) {
    const double time_growth = each.time ? each.time->growth.value : 0;
    each.attributed_change = by_time ? time_growth : each.cost_change;
    if (!by_time && !is_line(key)) causes.change += each.cost_change;
    const bool is_large = std::abs(each.attributed_change) > rules.threshold / 4;
    const bool cost_changed = counts_changed && each.cost_change != 0;
    if (each.is_sure() || is_large || cost_changed || !each.inlining.empty()) listed[key] = each;
  }
  fill_breakdowns(causes, listed, old_cost);
  return causes;
}

// Returns true if over a third of the sampled time is in code that Callgrind never ran. That
// happens when a program picks its instruction set at run time, since Valgrind hides AVX-512.
bool counted_other_code(const Profile& profile) {
  double all = 0;
  double uncounted = 0;
  for (const auto& [address, time] : profile.time.instructions) {
    all += time;
    uncounted += profile.counted.executed.contains(address) ? 0 : time;
  }
  return uncounted > all / 3;
}

// Ignores tiny differences. The cost gets more slack, as its simulated misses vary with the layout.
bool counts_differ(const Counts& before, const Counts& after) {
  return std::abs(after.instructions - before.instructions) > 0.002 * before.instructions ||
         std::abs(after.cost() - before.cost()) > 0.01 * before.cost();
}

// For a profile of one side: gives OLD the totals of NEW, but no functions or lines. The "growth"
// of each function or line is then its share of the total.
void make_old_side_empty(ProfilePair& pair) {
  pair.before = {};
  pair.before.counted.total = pair.after.counted.total;
  for (const TimeBatch& batch : pair.after.time.batches)
    pair.before.time.batches.push_back({batch.total});
}

BenchmarkGrowth explain_benchmark(ProfilePair& pair, Subject subject, Rules rules) {
  BenchmarkGrowth benchmark{.name = pair.benchmark, .verdict = pair.timing.verdict};
  if (pair.has_counts()) benchmark.counts = {pair.before.counted.total, pair.after.counted.total};
  benchmark.counts_changed = counts_differ(pair.before.counted.total, pair.after.counted.total);
  if (pair.has_times()) benchmark.flame = build_flame(pair);
  if (pair.has_times() || pair.timing.estimate)
    benchmark.time = whole_growth(pair, rules.alarm_alpha);

  // Decide which of OLD's functions each of NEW's is compared with.
  if (subject == Subject::revisions) benchmark.moves = merge_moved_functions(pair);
  if (subject == Subject::contenders) merge_namesakes(pair);
  if (subject == Subject::one_side) make_old_side_empty(pair);

  const bool changed = subject == Subject::one_side ? pair.has_counts() : benchmark.counts_changed;
  if (pair.has_counts() && (counted_other_code(pair.before) || counted_other_code(pair.after))) {
    // The counts and the times are of different code, so each gets an explanation of its own.
    ProfilePair only_counts = pair;
    ProfilePair only_times = pair;
    only_counts.before.time = only_counts.after.time = {};
    only_times.before.counted = only_times.after.counted = {};
    benchmark.counted_apart = find_causes(only_counts, changed, rules);
    benchmark.causes = find_causes(only_times, /*counts_changed=*/false, rules);
  } else {
    benchmark.causes = find_causes(pair, changed, rules);
  }
  return benchmark;
}

void add_weighted(Growth& sum, const Growth& growth, double weight) {
  sum.before.add(growth.before, weight);
  sum.after.add(growth.after, weight);
  sum.cost_change += weight * growth.cost_change;
  sum.attributed_change += weight * growth.attributed_change;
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
    const Rules rules{.threshold = threshold, .alarm_alpha = weight * report_alpha};
    explanation.benchmarks.push_back(explain_benchmark(pair, subject, rules));
    const auto& [by_time, change, functions, lines] = explanation.benchmarks.back().causes;
    explanation.causes.change += weight * change;
    for (const auto* list : {&functions.grew, &functions.shrank, &lines.grew, &lines.shrank}) {
      for (const Growth& each : *list) {
        means.try_emplace(each.key, Growth{each.key, each.name, each.is_old_line});
        add_weighted(means[each.key], each, weight);
      }
    }
  }
  fill_breakdowns(explanation.causes, means, pairs.front().before.counted.total.cost());
  return explanation;
}

}  // namespace friends4::bench
