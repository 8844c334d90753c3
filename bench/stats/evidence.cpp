#include "evidence.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/support/mapped.hpp"
#include "figures.hpp"

namespace friends4::bench {
namespace {

// The coarser views are few and noisy. This much of a slowdown they must not pass.
constexpr double largest_tolerated = 0.1;
// If one start in four is slow, so many miss it once in 10,000 times.
constexpr std::size_t fewest_starts_to_pass = 32;
constexpr std::size_t most_starts = 256;
constexpr std::size_t most_whole_runs = 16;

// The rest of the risk is for the coarser views, which are looked at several times.
constexpr double risk_share_of_pairs = 0.75;
constexpr double risk_share_of_coarse_look = 1.0 / 16;

Rules rules_of_pairs(Rules rules) {
  rules.risk *= risk_share_of_pairs;
  return rules;
}

double mean_old_cost(const std::vector<Costs>& all) { return mean(mapped(all, &Costs::before)); }

bool passes(Verdict verdict) { return verdict == Verdict::same || verdict == Verdict::faster; }

}  // namespace

Evidence::Evidence(std::string name, Rules rules, std::size_t layouts)
    : name_(std::move(name)), rules_(rules), pairs_(name_, rules_of_pairs(rules), layouts) {}

void Evidence::add_short(std::size_t layout, Costs costs, bool is_new_start) {
  pairs_.add(layout, costs);
  if (is_new_start || starts_.empty()) starts_.push_back(costs);
  Costs& least = starts_.back();
  least = {std::min(least.before, costs.before), std::min(least.after, costs.after)};
}

void Evidence::add_whole(Costs costs, bool shared_core) {
  whole_.push_back(costs);
  all_shared_core_ &= shared_core;
}

bool Evidence::wants_pairs() const {
  if (pairs_missing() > 0 || wants_starts()) return true;
  return !pairs_.settled() && !is_decided_without_pairs();
}

bool Evidence::wants_starts() const {
  const std::size_t wanted = some_starts_may_be_slow() ? most_starts : fewest_starts_to_pass;
  if (starts_.size() >= wanted || is_decided_without_pairs()) return false;
  return !pairs_.settled() || passes(pairs_.conclude().verdict);
}

bool Evidence::is_decided_without_pairs() const {
  return huge_change() || overruling_whole_change() || some_starts_are_slow();
}

std::size_t Evidence::pairs_missing() const {
  if (pairs_.pairs_missing() == 0) return 0;
  if (starts_.size() > 1 && huge_change()) return 0;  // Once a second start confirms it.
  return overruling_whole_change() ? 0 : pairs_.pairs_missing();
}

WholeRunNeed Evidence::whole_run_need() const {
  if (is_empty()) return WholeRunNeed::none;
  if (whole_.empty()) return WholeRunNeed::first;
  if (whole_.size() >= most_whole_runs || some_starts_are_slow()) return WholeRunNeed::none;
  if (const std::optional<Estimate> change = overruling_whole_change()) {
    const bool precise = change->high - change->low <= 2 * rules_.precision * (1 + change->value);
    const bool decided = verdict_on(*change, rules_.threshold) != Verdict::unsure;
    return precise && decided ? WholeRunNeed::none : WholeRunNeed::narrower_bound;
  }
  const bool pairs_are_slower = median(start_ratios()) > std::log1p(rules_.threshold);
  const bool whole_is_slower = whole_ratio().value > std::log1p(rules_.threshold);
  if (whole_runs_may_disagree()) {
    const bool both_are_slower = whole_is_slower && by_short_pairs().verdict == Verdict::slower;
    const bool neither_is_slower = !whole_is_slower && !pairs_are_slower;
    return both_are_slower || neither_is_slower ? WholeRunNeed::narrower_bound
                                                : WholeRunNeed::verdict;
  }
  const bool bound_is_wide = late_bound() > std::max(largest_tolerated, rules_.threshold);
  return bound_is_wide && !pairs_are_slower ? WholeRunNeed::narrower_bound : WholeRunNeed::none;
}

Change Evidence::conclude() const {
  Change result = by_short_pairs();
  const auto overrule = [&](const Estimate& change, const std::string& shown_by) {
    result = {.name = name_,
              .verdict = verdict_on(change, rules_.threshold),
              .change = change,
              .old_cost = result.old_cost,
              .pairs = result.pairs,
              .shown_by = shown_by};
  };
  const auto doubt = [&](const std::string& remark) {
    if (!passes(result.verdict)) return;
    result.verdict = Verdict::unsure;
    result.remark = remark;
  };

  if (const std::optional<Estimate> change = overruling_whole_change()) {
    const double part_in_pairs = median(start_ratios()) / std::log1p(change->value);
    overrule(*change, std::abs(part_in_pairs) < 0.5
                          ? "shows only in a long run"
                          : "by whole runs; the start of the loop differs");
  } else if (whole_.empty()) {
    if (passes(result.verdict)) result.gap = Gap::out_of_time;
    doubt("no whole run fitted in the time");
  } else if (whole_runs_may_disagree() && whole_ratio().value > std::log1p(rules_.threshold)) {
    doubt(fmt::format("whole runs show {}", percent_text(std::expm1(whole_ratio().value))));
  }
  if (some_starts_are_slow() && result.verdict != Verdict::slower) {
    overrule(change_over_starts(), "shows only in some starts of the program");
  } else if (some_starts_may_be_slow()) {
    doubt("some starts of the program were slow");
  }

  result.whole_runs = whole_.size();
  if (!whole_.empty() && result.change) {
    result.late_bound = late_bound();
    result.old_cost = mean_old_cost(whole_);
  }
  if (result.change) result.new_cost = result.old_cost * (1 + result.change->value);
  return result;
}

std::vector<double> Evidence::start_ratios() const { return mapped(starts_, &Costs::log_ratio); }

// Too few starts for the sign test are enough if no noise could explain them: one that differs a
// thousandfold, three that each differ tenfold, or seven that each differ threefold.
std::optional<Estimate> Evidence::huge_change() const {
  if (is_empty() || pairs_.pairs_missing() == 0) return std::nullopt;
  const std::vector<double> ratios = start_ratios();
  const auto range = std::ranges::minmax(ratios);
  const double nearest_to_zero = std::clamp(0.0, range.min, range.max);
  if (std::abs(nearest_to_zero) * static_cast<double>(ratios.size()) < std::log(1000))
    return std::nullopt;
  return from_logarithms({median(ratios), range.min, range.max});
}

Change Evidence::by_short_pairs() const {
  const std::optional<Estimate> huge = huge_change();
  Change result =
      huge ? Change{name_, verdict_on(*huge, rules_.threshold), huge, mean_old_cost(starts_)}
           : pairs_.conclude();
  result.pairs = pairs_.pairs();
  return result;
}

Estimate Evidence::change_over_starts() const {
  const double old_cost = mean_old_cost(starts_);
  const auto change_of = [&](Costs start) { return (start.after - start.before) / old_cost; };
  const Summary all = summarise(mapped(starts_, change_of));
  return t_interval(all.mean, all.deviation / std::sqrt(all.count), all.count - 1,
                    risk_share_of_coarse_look * rules_.risk);
}

bool Evidence::some_starts_may_be_slow() const {
  if (starts_.size() < 2) return false;
  const double change = change_over_starts().value;
  return change > rules_.threshold &&
         std::log1p(change) > median(start_ratios()) + std::log1p(largest_tolerated);
}

bool Evidence::some_starts_are_slow() const {
  if (pairs_.pairs_missing() > 0 || !some_starts_may_be_slow()) return false;
  const double usual_change = std::expm1(median(start_ratios()));
  return change_over_starts().low > std::max(usual_change, 0.0);
}

// One or two runs say little of their own noise. So it is pooled with a guess that counts as two
// more runs: the spread between the starts, within what whole runs usually have.
Evidence::MeanRatio Evidence::whole_ratio() const {
  constexpr double weight_of_guess = 2;
  const double usual_deviation = all_shared_core_ ? 0.02 : 0.06;
  const double guess = std::clamp(robust_deviation(start_ratios()), usual_deviation, 0.1);
  const Summary seen = summarise(mapped(whole_, &Costs::log_ratio));
  const double degrees = weight_of_guess + seen.count - 1;
  const double variance =
      (weight_of_guess * guess * guess + (seen.count - 1) * seen.deviation * seen.deviation) /
      degrees;
  return {seen.mean, std::sqrt(variance / seen.count), degrees};
}

// It holds 19 times in 20.
double Evidence::late_bound() const {
  const MeanRatio whole = whole_ratio();
  return from_logarithms(t_interval(whole.value, whole.error, whole.degrees, 0.1)).high;
}

bool Evidence::whole_runs_may_disagree() const {
  const MeanRatio whole = whole_ratio();
  const double excess = whole.value - median(start_ratios());
  return std::abs(excess) > std::max(2 * whole.error, std::log1p(rules_.threshold)) ||
         excess > std::log1p(largest_tolerated);
}

// Each whole run is also a start of the programs, and may have drawn one that favours OLD.
bool Evidence::whole_runs_may_be_unlucky() const {
  const std::vector<double> starts = start_ratios();
  const double usual = median(starts);
  const double excess = whole_ratio().value - usual;
  const auto as_slow = static_cast<double>(
      std::ranges::count_if(starts, [&](double ratio) { return ratio > usual + 0.75 * excess; }));
  const double chance = std::pow(as_slow / static_cast<double>(starts.size()), whole_.size());
  return excess > 0 && chance > risk_share_of_coarse_look * rules_.risk;
}

std::optional<Estimate> Evidence::overruling_whole_change() const {
  if (whole_.size() < 2 || is_empty() || !whole_runs_may_disagree() || whole_runs_may_be_unlucky())
    return std::nullopt;
  const MeanRatio whole = whole_ratio();
  const Estimate change = from_logarithms(
      t_interval(whole.value, whole.error, whole.degrees, risk_share_of_coarse_look * rules_.risk));
  const Change pairs = by_short_pairs();
  const bool only_they_are_slower =
      verdict_on(change, rules_.threshold) == Verdict::slower && pairs.verdict != Verdict::slower;
  const bool intervals_are_apart =
      pairs.change && (change.low > pairs.change->high || change.high < pairs.change->low);
  return only_they_are_slower || intervals_are_apart ? std::optional(change) : std::nullopt;
}

}  // namespace friends4::bench
