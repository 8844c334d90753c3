// What a comparison leaves undecided, and what would settle it.
#include <fmt/ranges.h>

#include "compare.hpp"

namespace friends4::bench {
namespace {

// Nothing where no reasonable time would do.
std::optional<double> more_seconds(const Change& change, double target) {
  constexpr double fewest_invocations = 8;
  const auto had = static_cast<double>(change.invocations.size());
  const bool has_bound = change.change && std::isfinite(change.change->high);
  const double wanted = has_bound ? had * change.shortfall(target) : had + fewest_invocations;
  if (had == 0 || wanted > 100 * std::max(had, fewest_invocations)) return std::nullopt;
  return std::ceil((wanted - had) * change.seconds_for_invocation);
}

bool may_be_luck_of_layout(const Change& change) {
  return change.verdict == Verdict::unsure && change.difference.is_real(change.rules) &&
         std::abs(change.change->value) <= change.rules.layout_luck;
}

std::string what_would_close(const Change& open) {
  std::vector<std::string> ways;
  if (open.invocations.empty()) ways.emplace_back("more repetitions");
  if (const auto seconds = more_seconds(open, open.rules.ceiling()))
    ways.push_back(fmt::format("about {:.0f} s more", *seconds));
  if (std::isfinite(open.change->high))
    ways.push_back(fmt::format("--threshold {:.0f}", std::ceil(100 * open.change->high / 2)));
  return ways.empty() ? "" : fmt::format("{} would settle it", fmt::join(ways, " or "));
}

std::string why_unsure(const Change& change) {
  if (change.obstacle == Obstacle::out_of_time) return "no full run fitted in the time";
  const double high = change.change->high;
  std::string bound = std::isfinite(high) ? "at most " + percent_text(high) : "no upper bound";
  if (may_be_luck_of_layout(change)) bound += ", which may come from where the linker put the code";
  const bool can_advise = change.is_open() && change.remark.empty();
  const std::string way_out = can_advise ? what_would_close(change) : "";
  return way_out.empty() ? bound : bound + "; " + way_out;
}

std::string advice_on_open(const std::vector<Change>& changes) {
  std::vector<std::string> names;
  for (const Change& each : changes) {
    if (each.is_open()) names.push_back(label_of(each.name, each.metric));
  }
  if (names.empty()) return "";
  const bool lacked_time =
      std::ranges::count(changes, Obstacle::out_of_time, &Change::obstacle) > 0;
  return fmt::format("The gate cannot pass, since a large slowdown is not ruled out in {}.{}",
                     briefly(names, "benchmark"),
                     lacked_time ? " Raise --seconds, or split the suite with --shard." : "");
}

std::string advice_on_undecided(const std::vector<Change>& changes) {
  std::size_t count = 0;
  double highest = 0;
  std::vector<double> seconds;
  for (const Change& each : changes) {
    if (each.verdict != Verdict::unsure || !each.change || each.is_open()) continue;
    ++count;
    highest = std::max(highest, each.change->high);
    const std::optional<double> more = more_seconds(each, each.rules.threshold);
    if (more && !may_be_luck_of_layout(each)) seconds.push_back(*more);
  }
  if (count == 0) return "";
  std::string text = fmt::format(
      "{} unsure: a slowdown of up to {:.1f}% is not ruled out, which does not fail the gate.",
      counted(count, "benchmark") + (count == 1 ? " is" : " are"), 100 * highest);
  if (seconds.size() < count) return text;
  return text + fmt::format(" About {:.0f} s more, by --seconds, should settle {}.",
                            std::ranges::max(seconds), count == 1 ? "it" : "them");
}

std::string where_time_went(std::vector<Change> changes) {
  constexpr std::size_t most_named = 3;
  double all = 0;
  for (const Change& each : changes) all += each.seconds;
  std::ranges::sort(changes, std::greater(), &Change::seconds);
  std::vector<std::string> names;
  for (const Change& each : changes) {
    if (names.size() < most_named && each.seconds * static_cast<double>(changes.size()) > 3 * all)
      names.push_back(fmt::format("{} ({:.0f}%)", each.name, 100 * each.seconds / all));
  }
  return names.empty() ? "" : "The most time went on " + support::list_in_words(names) + ".";
}

}  // namespace

double late_bound(const Change& change) {
  if (change.full_runs.empty()) return NAN;
  return std::expm1(change.difference.bounds.value +
                    full_run_tolerance(change.invocations, change.rules));
}

std::string row_remark(const Change& change, const Comparison& comparison) {
  if (!change.change) return change.remark;
  std::vector<std::string> remarks{change.remark, view_text(change.difference)};
  if (change.verdict == Verdict::unsure) remarks.push_back(why_unsure(change));
  if (change.by_wall_clock) remarks.emplace_back("by wall time");
  if (change.counted_iterations > 0)
    remarks.push_back("counted in " +
                      counted(std::llround(change.counted_iterations), "iteration"));
  if (change.rules.threshold != comparison.threshold)
    remarks.push_back(fmt::format("threshold {:g}%", 100 * change.rules.threshold));
  std::erase(remarks, "");
  return fmt::format("{}", fmt::join(remarks, "; "));
}

std::vector<std::string> advice_on(const std::vector<Change>& changes) {
  std::vector<std::string> sentences{advice_on_open(changes), advice_on_undecided(changes),
                                     where_time_went(changes)};
  std::erase(sentences, "");
  return sentences;
}

}  // namespace friends4::bench
