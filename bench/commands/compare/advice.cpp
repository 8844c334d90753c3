// What a comparison leaves undecided, and what would settle it.
#include <fmt/ranges.h>

#include "compare.hpp"

namespace friends4::bench {
namespace {

// Returns the factor by which a row's observations must grow until either its upper bound falls to
// `target` or it raises an alarm. The error falls with the square root of their number.
double observation_factor(const Estimate& change, const Rules& rules, double target) {
  constexpr double alarm_width_factor = 1.5;  // An alarm needs an interval about this much wider.
  constexpr double least_factor = 1.5;
  const double error = std::max(change.high - change.value, change.value - change.low);
  const double size = std::abs(change.value);
  const bool may_be_alarm = size > std::max(rules.threshold, rules.layout_noise);
  const double wanted_error = std::max(target - size, may_be_alarm ? size / alarm_width_factor : 0);
  return std::max(std::pow(error / wanted_error, 2), least_factor);
}

// Estimates the extra time that a measured row needs. Returns nullopt if that is unreasonably long.
std::optional<double> seconds_to_settle(const Change& row, double target) {
  constexpr double fewest_invocations = 8;
  const auto done = static_cast<double>(row.invocations.size());
  const double wanted = std::isfinite(row.estimate->high)
                            ? done * observation_factor(*row.estimate, row.rules, target)
                            : done + fewest_invocations;
  if (done == 0 || wanted > 100 * std::max(done, fewest_invocations)) return std::nullopt;
  return std::ceil((wanted - done) * row.seconds_for_invocation);
}

bool may_be_layout_noise(const Change& change) {
  return change.difference.is_significant(change.rules) &&
         std::abs(change.estimate->value) <= change.rules.layout_noise;
}

// Returns a text such as "at most +14%; about 30 s more or --threshold 7 would settle it".
std::string why_unsure(const Change& change) {
  if (change.obstacle == Obstacle::out_of_time) return "no full run fitted in the time";
  const double high = change.estimate->high;
  std::string bound = std::isfinite(high) ? "at most " + percent_text(high) : "no upper bound";
  if (may_be_layout_noise(change)) bound += ", which may come from where the linker put the code";
  if (!change.blocks_gate() || !change.remark.empty()) return bound;
  std::vector<std::string> ways;
  if (change.invocations.empty()) ways.emplace_back("more repetitions");
  if (const auto seconds = seconds_to_settle(change, change.rules.ceiling()))
    ways.push_back(fmt::format("about {:.0f} s more", *seconds));
  // The gate passes a slowdown that is shown to be under twice the threshold.
  if (std::isfinite(high))
    ways.push_back(fmt::format("--threshold {:.0f}", std::ceil(100 * high / 2)));
  return ways.empty() ? bound
                      : fmt::format("{}; {} would settle it", bound, fmt::join(ways, " or "));
}

std::string advice_on_blocking_rows(const std::vector<Change>& changes) {
  const auto label = [](const Change& each) { return label_of(each.name, each.metric); };
  const std::vector<std::string> names = mapped(filtered(changes, &Change::blocks_gate), label);
  if (names.empty()) return "";
  const bool lacked_time =
      std::ranges::count(changes, Obstacle::out_of_time, &Change::obstacle) > 0;
  return fmt::format("The gate cannot pass, since a large slowdown is not ruled out in {}.{}",
                     short_list(names, "benchmark"),
                     lacked_time ? " Raise --seconds, or split the suite with --shard." : "");
}

std::string advice_on_unsure_rows(const std::vector<Change>& changes) {
  const std::vector<Change> unsure = filtered(changes, &Change::is_unsure_but_passes);
  const std::size_t count = unsure.size();
  if (count == 0) return "";
  double highest = 0;
  std::vector<double> seconds;
  for (const Change& each : unsure) {
    highest = std::max(highest, each.estimate->high);
    const std::optional<double> more = seconds_to_settle(each, each.rules.threshold);
    if (more && !may_be_layout_noise(each)) seconds.push_back(*more);
  }
  std::string text = counted(count, "benchmark") + (count == 1 ? " is" : " are");
  if (highest == 0) return text + " unsure, but not slower.";
  text += fmt::format(
      " unsure: a slowdown of up to {:.1f}% is not ruled out, which does not fail the gate.",
      100 * highest);
  if (seconds.size() < count) return text;  // More time would not settle them all.
  return text + fmt::format(" About {:.0f} s more, by --seconds, should settle {}.",
                            std::ranges::max(seconds), count == 1 ? "it" : "them");
}

}  // namespace

std::string row_remark(const Change& change, double usual_threshold) {
  if (!change.estimate) return change.remark;
  std::vector<std::string> remarks{change.remark, view_text(change.difference)};
  if (change.verdict == Verdict::unsure) remarks.push_back(why_unsure(change));
  if (change.by_wall_clock) remarks.emplace_back("by wall time");
  if (const auto iterations = std::llround(change.counted_iterations); iterations > 0)
    remarks.push_back("counted in " + counted(iterations, "iteration"));
  if (change.rules.threshold != usual_threshold)
    remarks.push_back(fmt::format("threshold {:g}%", 100 * change.rules.threshold));
  std::erase(remarks, "");
  return fmt::format("{}", fmt::join(remarks, "; "));
}

std::vector<std::string> advice_and_warnings(const Comparison& comparison) {
  const std::vector<Change>& changes = comparison.changes;
  std::vector sentences{advice_on_blocking_rows(changes), advice_on_unsure_rows(changes)};
  std::ranges::copy(comparison.warnings, std::back_inserter(sentences));
  std::erase(sentences, "");
  return sentences;
}

}  // namespace friends4::bench
