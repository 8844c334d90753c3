#include "sweep.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <span>

namespace friends4::bench::ranking {
namespace {

struct Numbered {
  std::string stem;
  double number = 0;
};

// Words, and then a number or a size.
std::optional<Numbered> read_number(const std::string& label) {
  const std::size_t digits = label.find_first_of("0123456789");
  if (digits == std::string::npos || label.find_first_not_of("0123456789.x", digits) != label.npos)
    return std::nullopt;
  Numbered read{label.substr(0, digits), std::atof(&label[digits])};
  if (const std::size_t times = label.find('x', digits); times != std::string::npos)
    read.number *= std::atof(&label[times + 1]);
  return read;
}

Sweep lines_along(const std::vector<RankedCase>& cases, std::size_t part_count, std::size_t axis) {
  Sweep lines;
  std::map<std::pair<std::string, std::string>, std::size_t> places;
  for (const RankedCase& each : cases) {
    if (each.parts.size() != part_count || each.entries.empty()) continue;
    const std::optional<Numbered> read = read_number(each.parts[axis]);
    if (!read) continue;
    const std::string rest = name_without(each.parts, axis);
    const auto [place, is_new] = places.try_emplace({rest, read->stem}, lines.size());
    if (is_new) lines.push_back({rest, {}});
    lines[place->second].steps.push_back({read->number, each.parts[axis], &each});
  }
  std::erase_if(lines, [](const SweepRow& line) { return line.steps.size() < 2; });
  for (SweepRow& line : lines) std::ranges::stable_sort(line.steps, {}, &Step::number);
  return lines;
}

struct Reign {
  std::string name;
  std::size_t steps = 0;
};

// Who stays the pick or tied with it for longest, so that the luck among equals is no change.
Reign longest_reign(std::span<const Step> steps) {
  Reign longest;
  for (const Step& candidate : steps) {
    const std::string& name = candidate.ranked->pick;
    const auto end = std::ranges::find_if(steps, [&](const Step& step) {
      return step.ranked->pick != name && !step.ranked->is_tied(name);
    });
    const auto length = static_cast<std::size_t>(end - steps.begin());
    if (length > longest.steps) longest = {name, length};
  }
  return longest;
}

}  // namespace

std::vector<Sweep> find_sweeps(const std::vector<RankedCase>& cases) {
  std::size_t most_parts = 0;
  for (const RankedCase& each : cases) most_parts = std::max(most_parts, each.parts.size());
  std::vector<Sweep> sweeps;
  for (std::size_t part_count = 1; part_count <= most_parts; ++part_count) {
    Sweep sweep;
    for (std::size_t axis = part_count; axis-- > 0 && sweep.empty();)
      sweep = lines_along(cases, part_count, axis);
    if (!sweep.empty()) sweeps.push_back(sweep);
  }
  return sweeps;
}

std::string changes_of_winner(const SweepRow& line) {
  std::vector<std::string> phrases;
  for (std::span<const Step> left = line.steps; !left.empty();) {
    const Reign reign = longest_reign(left);
    if (reign.steps == line.steps.size()) return "";
    const std::string& from = left.front().label;
    const std::string& to = left[reign.steps - 1].label;
    left = left.subspan(reign.steps);
    if (phrases.empty()) {
      phrases.push_back(fmt::format("{} up to {}", reign.name, to));
    } else if (left.empty()) {
      phrases.push_back(fmt::format("{} from {}", reign.name, from));
    } else {
      phrases.push_back(from == to ? fmt::format("{} at {}", reign.name, from)
                                   : fmt::format("{} from {} to {}", reign.name, from, to));
    }
  }
  return fmt::format("{}", fmt::join(phrases, ", "));
}

}  // namespace friends4::bench::ranking
