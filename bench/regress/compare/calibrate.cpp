#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bench/report/figures.hpp"
#include "command.hpp"
#include "comparison.hpp"
#include "core/support/ending.hpp"
#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "core/support/table.hpp"
#include "core/support/terminal.hpp"

namespace friends4::bench {
namespace {

Side side_with_extra_work(int percent) {
  return {{.label = "friends4-benchmarks",
           .file = support::program_folder() / "friends4-benchmarks",
           .environment = {{"FRIENDS4_EXTRA_WORK", fmt::format("{:03}", percent)}}}};
}

struct Trials {
  std::map<Verdict, int> verdicts;
  std::vector<double> estimates;
};

Trials run_trials(int percent, const CalibrationOptions& options) {
  support::note(fmt::format("{} trials with {}% more work", options.trials, percent));
  Trials trials;
  for (int trial = 0; trial < options.trials; ++trial) {
    const Change change = compare(side_with_extra_work(0), side_with_extra_work(percent),
                                  {"calibration"}, options.settings)
                              .changes.front();
    if (!change.change)
      throw std::runtime_error("the calibration benchmark failed: " + change.remark);
    ++trials.verdicts[change.verdict];
    trials.estimates.push_back(change.change->value);
  }
  return trials;
}

}  // namespace

int calibrate_command(const CalibrationOptions& options) {
  std::vector<int> slowdowns = options.slowdowns;
  slowdowns.insert(slowdowns.begin(), 0);
  support::Table table({"planted", ">slower", ">same", ">unsure", ">faster", ">estimates"});
  int false_alarms = 0;
  double largest_error = 0;
  for (const int percent : slowdowns) {
    Trials trials = run_trials(percent, options);
    const auto range = std::ranges::minmax(trials.estimates);
    const auto count = [&](Verdict verdict) { return std::to_string(trials.verdicts[verdict]); };
    table.add({percent == 0 ? "nothing" : fmt::format("{}%", percent), count(Verdict::slower),
               count(Verdict::same), count(Verdict::unsure), count(Verdict::faster),
               percent_text(range.min) + " to " + percent_text(range.max)});
    if (percent == 0)
      false_alarms = trials.verdicts[Verdict::slower] + trials.verdicts[Verdict::faster];
    // A large slowdown is settled early and so is estimated loosely, but nowhere near a threshold.
    if (percent <= 2 * options.settings.threshold_percent) {
      largest_error =
          std::max({largest_error, 100 * range.max - percent, percent - 100 * range.min});
    }
  }
  support::write_stdout(fmt::format(
      "{} trials each, of up to {:g} s, with a threshold of {:g}%.\n\n{}\nFalse alarms: {} in {}.\n"
      "Near the threshold no estimate was off by more than {:.1f} points. Twice that is sound "
      "here: --threshold {:g}\n",
      options.trials, options.settings.seconds, options.settings.threshold_percent, table.text(),
      false_alarms, options.trials, largest_error,
      std::max(std::ceil(4 * largest_error) / 2, 1.0)));
  return support::exit_ok;
}

}  // namespace friends4::bench
