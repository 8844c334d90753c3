#include <algorithm>
#include <cmath>

#include "bench/report/figures.hpp"
#include "calibrate.hpp"
#include "core/support/files.hpp"
#include "core/support/terminal.hpp"

namespace friends4::bench {
namespace {

struct TrialCounts {
  std::map<Verdict, int> verdicts;  // Summed over all benchmarks and trials.
  std::vector<double> estimates;
  int with_alarm = 0;  // The trials in which any benchmark was called slower or faster.
};

TrialCounts run_trials(const Side& side, const Side& other, const std::vector<std::string>& names,
                       Settings settings, int percent, int count) {
  settings.planted_factor = 1 + percent / 100.0;
  TrialCounts trials;
  support::Progress progress;
  for (int trial = 0; trial < count; ++trial) {
    settings.progress = [&](double done) {
      progress.show((trial + done) / count, fmt::format("{}% slower", percent));
    };
    bool has_alarm = false;
    for (const Change& each : compare(side, other, names, settings).changes) {
      ++trials.verdicts[each.verdict];
      has_alarm |= each.verdict == Verdict::slower || each.verdict == Verdict::faster;
      if (each.estimate) trials.estimates.push_back(each.estimate->value);
    }
    support::throw_if_interrupted();
    trials.with_alarm += has_alarm ? 1 : 0;
  }
  return trials;
}

std::vector<std::string> table_row(int percent, TrialCounts trials) {
  std::vector<std::string> row{percent == 0 ? "nothing" : fmt::format("{}%", percent)};
  for (const Verdict verdict : {Verdict::slower, Verdict::same, Verdict::unsure, Verdict::faster})
    row.push_back(std::to_string(trials.verdicts[verdict]));
  if (trials.estimates.empty()) return row;
  const auto range = std::ranges::minmax(trials.estimates);
  row.push_back(range_text({.low = range.min, .high = range.max}));
  return row;
}

// Suggests a threshold of twice the largest error, rounded up to half a percentage point.
std::string threshold_advice(std::optional<double> largest_error) {
  if (!largest_error) return "The time was too short for any estimate. Raise --seconds.";
  const double threshold = std::ceil(*largest_error * 2 / 0.5) * 0.5;
  return fmt::format(
      "Near the threshold no estimate was off by more than {:.1f} points. Twice that is sound "
      "here: --threshold {:g}",
      *largest_error, std::max(threshold, 1.0));
}

}  // namespace

int calibrate_command(const InvestigationOptions& options, const CalibrationOptions& calibration) {
  const Side side = open_side(options.project, options.old_side);
  // Two real builds never share a layout, so the second side gets other seeds for its layouts.
  Side other = open_side(options.project, options.old_side);
  other.first_seed += most_layouts;
  const std::vector<std::string> names = select_benchmarks({&side}, options.project);
  Settings settings = options.settings;
  settings.metrics = {Metric()};  // Whatever friends4.json gates on, only time has noise.
  const double seconds = budget_for(names, settings).usual;
  settings.seconds = seconds;
  const double threshold_percent = 100 * settings.usual_threshold(Metric());
  std::vector<int> slowdowns = calibration.slowdowns;
  slowdowns.insert(slowdowns.begin(), 0);
  support::note(fmt::format("Measuring for up to {:.0f} s",
                            seconds * calibration.trials * static_cast<double>(slowdowns.size())));

  support::Table table({"planted", ">slower", ">same", ">unsure", ">faster", ">estimates"});
  int false_alarms = 0;
  std::optional<double> largest_error;
  for (const int percent : slowdowns) {
    const TrialCounts trials =
        run_trials(side, other, names, settings, percent, calibration.trials);
    table.add(table_row(percent, trials));
    if (percent == 0) false_alarms = trials.with_alarm;
    // Measuring stops early on a large slowdown, so its error says nothing about the threshold.
    if (percent > 2 * threshold_percent) continue;
    for (const double estimate : trials.estimates)
      largest_error = std::max(largest_error.value_or(0), std::abs(100 * estimate - percent));
  }
  support::Document document;
  document.say(fmt::format("{} trials each on {}, of up to {:g} s, with a threshold of {:g}%.",
                           calibration.trials, counted(names.size(), "benchmark"), seconds,
                           threshold_percent));
  document.say("The program runs against itself, and the slowdown is added to one side's timings.");
  document.add(table);
  if (largest_error)
    document.say(fmt::format("False alarms: {} in {}.", false_alarms, calibration.trials));
  document.say(threshold_advice(largest_error));
  support::write_stdout(document.text());
  return support::exit_ok;
}

}  // namespace friends4::bench
