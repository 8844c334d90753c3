#include "difference.hpp"

#include <array>

#include "sign_test.hpp"

namespace friends4::bench {
namespace {

// If one invocation in four is slow, 97% of batches of this size include a slow one.
constexpr std::size_t batch_size = 12;
constexpr double batch_tolerance = 0.1;  // Batches within this of the samples agree with them.
// The two coarse views each get this share of a row's alarm alpha, and the samples get the rest.
constexpr double share_of_coarse_view = 0.1;

// Returns the median with the sign test's bounds, which are infinite for the first few values. A
// change too large for noise is bounded anyway: by default, one ratio over 1000 or three over 10.
Estimate median_interval(std::span<const double> ratios, double alpha, const Rules& rules) {
  Estimate interval = sequential_interval(ratios, alpha);
  const double noise = std::log(rules.max_noise_factor) / static_cast<double>(ratios.size());
  const auto range = std::ranges::minmax(ratios);
  if (std::isinf(interval.high) && (range.min > noise || range.max < -noise))
    return {interval.value, range.min - noise, range.max + noise};
  return interval;
}

Difference difference_by(std::span<const double> ratios, View view, const Rules& rules) {
  const double share = view == View::samples ? 1 - 2 * share_of_coarse_view : share_of_coarse_view;
  return {median_interval(ratios, bound_alpha, rules),
          median_interval(ratios, share * rules.alarm_alpha, rules), view};
}

// Returns log(rival's mean / reference's) for each full batch, or for all pairs if they fill none.
std::vector<double> batch_ratios(std::span<const double> reference, std::span<const double> rival) {
  std::vector<double> ratios;
  double reference_sum = 0;
  double rival_sum = 0;
  std::size_t count = 0;
  for (std::size_t index = 0; index < std::min(reference.size(), rival.size()); ++index) {
    if (std::isnan(reference[index]) || std::isnan(rival[index])) continue;
    reference_sum += reference[index];
    rival_sum += rival[index];
    if (++count % batch_size != 0) continue;
    ratios.push_back(log_ratio(reference_sum / batch_size, rival_sum / batch_size));
    reference_sum = rival_sum = 0;
  }
  const auto pairs = static_cast<double>(count);
  return ratios.empty() ? std::vector{log_ratio(reference_sum / pairs, rival_sum / pairs)} : ratios;
}

// Combines `fine` with a coarser view that disagrees. If the coarse view has a verdict, it wins.
// Otherwise both intervals of `fine` are widened, on the side where the coarse estimate lies.
Difference reconcile(Difference fine, const Difference& coarse, const Rules& rules) {
  if (coarse.verdict(rules) != Verdict::unsure) return coarse;
  const auto widen = [&](Estimate& bounds, const Estimate& coarse_bounds) {
    if (coarse.bounds.value > bounds.value) {
      bounds.high = std::max(bounds.high, coarse_bounds.high);
    } else {
      bounds.low = std::min(bounds.low, coarse_bounds.low);
    }
  };
  widen(fine.bounds, coarse.bounds);
  widen(fine.alarm_bounds, coarse.alarm_bounds);
  fine.doubted_by = coarse.view;
  return fine;
}

std::vector<double> without_nans(std::vector<double> costs) {
  std::erase_if(costs, [](double cost) { return std::isnan(cost); });
  return costs;
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 7> names{"failed", "slower", "unsure", "removed",
                                                  "added",  "same",   "faster"};
  return names[static_cast<std::size_t>(verdict)];
}

double Observations::usual_cost() const {
  if (const std::vector<double> full = without_nans(full_runs); !full.empty()) return mean(full);
  const std::vector<double> sampled = without_nans(invocations);
  return sampled.empty() ? NAN : median(sampled);
}

Estimate Difference::change() const {
  constexpr double limit = 60;  // No real log ratio is this large, and reports need a finite one.
  return {std::expm1(std::clamp(bounds.value, -limit, limit)),
          std::expm1(std::min(bounds.low, limit)), std::expm1(bounds.high)};
}

bool Difference::is_significant(const Rules& rules) const {
  return (alarm_bounds.low > 0 || alarm_bounds.high < 0) &&
         std::abs(change().value) > rules.threshold;
}

Verdict Difference::verdict(const Rules& rules) const {
  const Estimate seen = change();
  if (is_significant(rules) && std::abs(seen.value) > rules.layout_noise)
    return seen.value > 0 ? Verdict::slower : Verdict::faster;
  const bool is_within = seen.low >= -rules.threshold && seen.high <= rules.threshold;
  return is_within ? Verdict::same : Verdict::unsure;
}

double change_between(double reference, double rival) {
  if (reference == rival) return 0;
  // An infinite cost is a counter of 0 where lower is worse, so compare the counter's own values.
  if (std::isinf(reference) || std::isinf(rival)) return change_between(1 / rival, 1 / reference);
  return reference == 0 ? std::max(rival, 1.0) : (rival - reference) / reference;
}

double log_ratio(double reference, double rival) {
  return rival < reference ? -std::log1p(change_between(rival, reference))
                           : std::log1p(change_between(reference, rival));
}

std::vector<double> log_ratios(std::span<const double> reference, std::span<const double> rival) {
  std::vector<double> ratios(std::min(reference.size(), rival.size()));
  for (std::size_t index = 0; index < ratios.size(); ++index)
    ratios[index] = log_ratio(reference[index], rival[index]);
  return without_nans(std::move(ratios));
}

// A full run varies from process to process as the samples do, so it is allowed three of their
// standard deviations. That is kept between 5% and 10%, unless the threshold is higher.
double full_run_tolerance(std::span<const double> sample_ratios, const Rules& rules) {
  const double deviation = robust_deviation({sample_ratios.begin(), sample_ratios.end()});
  return std::max(std::clamp(3 * deviation, 0.05, 0.1), std::log1p(rules.threshold));
}

std::optional<Difference> judge(const Observations& reference, const Observations& rival,
                                const Rules& rules, View coarsest) {
  const std::vector<double> ratios = log_ratios(reference.invocations, rival.invocations);
  if (ratios.empty()) return std::nullopt;
  Difference found = difference_by(ratios, View::samples, rules);
  std::vector<Difference> disagreeing;
  const auto check_view = [&](View view, const std::vector<double>& view_ratios, double tolerance) {
    if (view > coarsest || view_ratios.empty()) return;
    if (std::abs(median(view_ratios) - found.bounds.value) > tolerance)
      disagreeing.push_back(difference_by(view_ratios, view, rules));
  };
  check_view(View::batches, batch_ratios(reference.invocations, rival.invocations),
             std::max(batch_tolerance, std::log1p(rules.threshold)));
  check_view(View::full_runs, log_ratios(reference.full_runs, rival.full_runs),
             full_run_tolerance(ratios, rules));
  // If both coarse views disagree with the samples, the worse change is applied last, and so wins.
  std::ranges::sort(disagreeing, {}, [](const Difference& each) { return each.bounds.value; });
  for (const Difference& coarse : disagreeing) found = reconcile(found, coarse, rules);
  return found;
}

// Our alphas are for one end of an interval, and `welch_interval` takes the sum for both.
Difference judge_unpaired(const Summary& reference, const Summary& rival, const Rules& rules) {
  return {.bounds = welch_interval(reference, rival, 2 * bound_alpha),
          .alarm_bounds = welch_interval(reference, rival, 2 * rules.alarm_alpha)};
}

Difference judge_exactly(double reference, double rival) {
  const double ratio = log_ratio(reference, rival);
  return {.bounds = {ratio, ratio, ratio}, .alarm_bounds = {ratio, ratio, ratio}};
}

}  // namespace friends4::bench
