#include "sweep.hpp"

#include <fmt/ranges.h>

namespace friends4::bench::ranking {
namespace {

// Groups the cases whose names differ only in the number that ends part `axis`, such as find/8 and
// find/64. That part may also be like "random-4" or "8x4". Only names of `part_count` parts count.
Sweep rows_along(const std::vector<RankedCase>& cases, std::size_t part_count, std::size_t axis) {
  Sweep rows;
  for (const RankedCase& each : cases) {
    if (each.parts.size() != part_count || each.entries.empty()) continue;
    const std::string& label = each.parts[axis];
    const std::size_t first_digit = label.find_first_of("0123456789");
    if (first_digit == label.npos) continue;
    if (label.find_first_not_of("0123456789.x", first_digit) != label.npos) continue;
    double number = std::atof(&label[first_digit]);
    if (const std::size_t x = label.find('x', first_digit); x != label.npos)
      number *= std::atof(&label[x + 1]);
    const std::string name = name_without(each.parts, axis);
    const std::string key = name + '\n' + label.substr(0, first_digit);
    SweepRow& row = find_or_add(rows, {name, key}, &SweepRow::key);
    row.steps.push_back({number, label, &each});
  }
  for (SweepRow& row : rows) std::ranges::stable_sort(row.steps, {}, &Step::number);
  return filtered(rows, [](const SweepRow& row) { return row.steps.size() > 1; });
}

// Counts the leading steps in which a contender is the pick or is tied with it. Ties count, so that
// two equal contenders that swap places by chance are not reported as a change of winner.
std::size_t winning_streak(std::span<const Step> steps, const std::string& name) {
  const auto is_lost = [&](const Step& step) {
    return step.ranked->pick != name && !step.ranked->is_tied(name);
  };
  return static_cast<std::size_t>(std::ranges::find_if(steps, is_lost) - steps.begin());
}

}  // namespace

std::vector<Sweep> find_sweeps(const std::vector<RankedCase>& cases) {
  std::size_t most_parts = 0;
  for (const RankedCase& each : cases) most_parts = std::max(most_parts, each.parts.size());
  std::vector<Sweep> sweeps;
  for (std::size_t part_count = 1; part_count <= most_parts; ++part_count) {
    Sweep sweep;
    for (std::size_t axis = part_count; axis-- > 0 && sweep.empty();)
      sweep = rows_along(cases, part_count, axis);
    if (!sweep.empty()) sweeps.push_back(sweep);
  }
  return sweeps;
}

std::string changes_of_winner(const SweepRow& row) {
  std::vector<std::string> phrases;
  for (std::span<const Step> rest = row.steps; !rest.empty();) {
    // The next winner is the one with the longest streak from here.
    const auto picks = mapped(rest, [](const Step& step) { return step.ranked->pick; });
    const std::string winner = std::ranges::max(picks, {}, std::bind_front(winning_streak, rest));
    const std::size_t won = winning_streak(rest, winner);
    if (won == row.steps.size()) return "";
    const std::string& from = rest.front().label;
    const std::string& to = rest[won - 1].label;
    rest = rest.subspan(won);
    if (phrases.empty()) {
      phrases.push_back(fmt::format("{} up to {}", winner, to));
    } else if (rest.empty()) {
      phrases.push_back(fmt::format("{} from {}", winner, from));
    } else {
      phrases.push_back(from == to ? fmt::format("{} at {}", winner, from)
                                   : fmt::format("{} from {} to {}", winner, from, to));
    }
  }
  return fmt::format("{}", fmt::join(phrases, ", "));
}

}  // namespace friends4::bench::ranking
