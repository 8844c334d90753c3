#include "comparison.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bench/regress/sample/side.hpp"
#include "bench/regress/sample/worker.hpp"
#include "bench/report/figures.hpp"
#include "core/support/terminal.hpp"
#include "verdict.hpp"

namespace friends4::bench {
namespace {

using support::Seconds;

class Budget {
 public:
  Budget(const Settings& settings, std::size_t benchmarks)
      : seconds_(settings.seconds > 0 ? settings.seconds
                                      : std::max(10.0, 3.0 * static_cast<double>(benchmarks))),
        show_(settings.progress) {}

  double spent() {
    const double fraction = Seconds(support::Clock::now() - start_).count() / seconds_;
    show_ ? show_(fraction) : progress_.show(fraction, "measuring");
    return fraction;
  }

 private:
  double seconds_;
  std::function<void(double)> show_;
  support::Clock::time_point start_ = support::Clock::now();
  support::Progress progress_;
};

void record_contexts(Comparison& comparison, const Context& before, const Context& after) {
  for (const std::string key :
       {"cpu", "host_name", "num_cpus", "cpu_scaling_enabled", "instruction_set", "compiler",
        "build_type", "library_build_type", "library_version", "seed"}) {
    if (!before.contains(key) || !after.contains(key)) continue;
    const bool differs = before.at(key) != after.at(key);
    const std::string values =
        differs ? fmt::format("{} in OLD, {} in NEW", before.at(key), after.at(key))
                : after.at(key);
    if (differs)
      comparison.warnings.push_back(
          fmt::format("The machines or builds differ in {}: {}.", key, values));
    // How Google Benchmark itself was built would only be taken for how the code was.
    if (differs || key != "library_build_type") comparison.context[key] = values;
  }
}

// A live side that faces a saved one has no partner to pair with, so it makes repetitions.
Results results_of(const Side& side, const std::vector<std::string>& names,
                   const Settings& settings) {
  if (side.saved) return *side.saved;
  constexpr std::size_t repetitions = 32;
  Executable executable(side, Seconds(settings.timeout));
  Budget budget(settings, names.size());
  Results results;
  for (const std::string& name : names) {
    if (std::optional<Series> first = executable.sample(name, 0))
      results.series.push_back(std::move(*first));
  }
  for (std::size_t repetition = 1; repetition < repetitions && budget.spent() < 1; ++repetition) {
    for (Series& series : results.series) {
      const std::optional<Series> next =
          series.failure ? std::nullopt : executable.sample(series.name, repetition);
      if (!next) continue;
      series.failure = next->failure;
      series.wall_times.insert(series.wall_times.end(), next->wall_times.begin(),
                               next->wall_times.end());
      series.times.insert(series.times.end(), next->times.begin(), next->times.end());
    }
  }
  results.context = executable.context();
  return results;
}

void compare_unpaired(Comparison& comparison, const Results& before, const Results& after,
                      const std::vector<std::string>& names) {
  const Rules rules{comparison.threshold, comparison_risk / static_cast<double>(names.size())};
  std::map<std::string_view, std::pair<const Series*, const Series*>> by_name;
  for (const Series& series : before.series) by_name[series.name].first = &series;
  for (const Series& series : after.series) by_name[series.name].second = &series;
  for (const std::string& name : names) {
    const auto [old_series, new_series] = by_name[name];
    if (old_series == nullptr && new_series == nullptr) continue;
    const std::optional<Change> absence = judge_absence(name, old_series, new_series);
    comparison.changes.push_back(absence ? *absence
                                         : judge_unpaired(*old_series, *new_series, rules));
  }
  record_contexts(comparison, before.context, after.context);
  comparison.warnings.emplace_back(
      "This comparison is unpaired: the sides ran at different times, so a busier machine looks "
      "like slower code.");
}

void compare_live(Comparison& comparison, const Side& old_side, const Side& new_side,
                  const std::vector<std::string>& names, const Settings& settings) {
  Executable before(old_side, Seconds(settings.timeout));
  Executable after(new_side, Seconds(settings.timeout));
  Budget budget(settings, names.size());
  comparison.paired = true;
  comparison.layouts = std::max({old_side.layouts.size(), new_side.layouts.size(), std::size_t{1}});
  const auto anew = [](Executable& side) -> Sampler {
    return [&side](const std::string& name, std::size_t layout, std::size_t /*pair*/) {
      return side.sample(name, layout);
    };
  };
  PairingPlan plan{.old_side = anew(before),
                   .new_side = anew(after),
                   .layouts = comparison.layouts,
                   .rules = {comparison.threshold, settings.risk, settings.precision},
                   .spent = [&] { return budget.spent(); }};

  Worker::Counts counts;
  Worker old_worker(old_side, Seconds(settings.timeout), counts);
  Worker new_worker(new_side, Seconds(settings.timeout), counts);
  if (old_worker.start(0) && new_worker.start(0)) {
    // Only a run in the usual way tells the context.
    before.sample(names.front(), 0);
    after.sample(names.front(), 0);
    plan.old_side = std::bind_front(&Worker::sample, &old_worker);
    plan.new_side = std::bind_front(&Worker::sample, &new_worker);
    // A process has its luck too, in where its memory lies, even with one link layout.
    plan.layouts = layout_count;
    plan.burst = 8;
  }
  comparison.changes = compare_in_pairs(names, plan);
  comparison.context["cpu"] = describe_machine().at("cpu");
  if (!new_side.compiler.empty()) comparison.context["compiler"] = new_side.compiler;
  record_contexts(comparison, before.context(), after.context());
  if (!new_side.sources.empty() && new_side.layouts.empty()) {
    comparison.warnings.emplace_back(
        "Without lld, or with a link that it cannot do, each side has one layout, whose luck can "
        "pass for a change.");
  }
}

}  // namespace

bool Comparison::has_regression() const {
  return !changes.empty() && changes.front().verdict <= Verdict::slower;
}

bool Comparison::is_inconclusive() const {
  return !has_regression() && std::ranges::count(changes, Verdict::unsure, &Change::verdict) != 0;
}

Comparison compare(const Side& old_side, const Side& new_side,
                   const std::vector<std::string>& names, const Settings& settings) {
  Comparison comparison{old_side.label, new_side.label, settings.threshold_percent / 100};
  if (old_side.saved || new_side.saved) {
    compare_unpaired(comparison, results_of(old_side, names, settings),
                     results_of(new_side, names, settings), names);
  } else {
    compare_live(comparison, old_side, new_side, names, settings);
  }
  if (comparison.changes.empty())
    throw std::runtime_error("neither side gave a result, so there is nothing to compare");
  std::ranges::stable_sort(comparison.changes, {}, [](const Change& each) {
    return std::pair(each.verdict, each.change ? -each.change->value : 0);
  });
  for (const Change& each : comparison.changes) {
    if (each.verdict == Verdict::slower || each.wall_change < std::max(0.25, comparison.threshold))
      continue;
    comparison.warnings.push_back(
        fmt::format("The wall time of {} changed by {}, which the CPU time does not show. It waits "
                    "longer, or the machine was busier.",
                    each.name, percent_text(each.wall_change)));
  }
  const Change& hardest = *std::ranges::max_element(comparison.changes, {}, &Change::shortfall);
  if (hardest.shortfall > 0)
    comparison.warnings.push_back(fmt::format("To settle what is unsure, {}.", hardest.remark));
  return comparison;
}

}  // namespace friends4::bench
