#include "survey.hpp"

#include <algorithm>
#include <set>

namespace friends4::bench {
namespace {

struct Level {
  std::size_t commit;
  double logarithm;
};

std::vector<Level> levels_of(const Line& line) {
  std::vector<Level> levels;
  for (const auto& [commit, point] : line.points) {
    if (point) levels.push_back({commit, std::log1p(point->value)});
  }
  return levels;
}

// The largest rise or fall, without its flat ends, and then the same on either side of it.
void add_slopes(std::span<const Level> levels, double least, std::vector<Move>& found) {
  if (levels.size() < 3) return;
  const auto extremes = std::ranges::minmax_element(levels, {}, &Level::logarithm);
  auto first = std::min(extremes.min, extremes.max);
  auto last = std::max(extremes.min, extremes.max);
  const double start = first->logarithm;
  const double rise = last->logarithm - start;
  if (std::abs(rise) <= least) return;
  const auto part = [&](const Level& level) { return (level.logarithm - start) / rise; };
  const double flat = std::min(0.1, least / 2 / std::abs(rise));
  last = std::find_if(first, last, [&](const Level& level) { return part(level) >= 1 - flat; });
  for (auto level = first; level != last; ++level) first = part(*level) <= flat ? level : first;

  add_slopes({levels.begin(), first + 1}, least, found);
  if (last->commit - first->commit > 1) found.push_back({first->commit, last->commit});
  add_slopes({last, levels.end()}, least, found);
}

// For each stretch over which a line moves, the commit nearest its middle that is still untried.
std::set<std::size_t> middles(const std::vector<Line>& lines, double least) {
  std::set<std::size_t> commits;
  for (const Line& line : lines) {
    for (const Move& jump : jumps(line, least)) {
      std::vector<std::size_t> untried;
      for (std::size_t commit = jump.from; commit < jump.to; ++commit) {
        if (!line.points.contains(commit)) untried.push_back(commit);
      }
      if (!untried.empty()) commits.insert(untried[untried.size() / 2]);
    }
  }
  return commits;
}

}  // namespace

std::vector<Move> jumps(const Line& line, double least) {
  const std::vector<Level> levels = levels_of(line);
  std::vector<Move> found;
  for (std::size_t index = 1; index < levels.size(); ++index) {
    if (std::abs(levels[index].logarithm - levels[index - 1].logarithm) > least)
      found.push_back({levels[index - 1].commit, levels[index].commit});
  }
  return found;
}

std::vector<Move> slopes(const Line& line, double least) {
  const std::vector<Level> levels = levels_of(line);
  std::vector<Move> found;
  auto start = levels.begin();
  for (const Move& step : line.steps) {
    const auto end = std::ranges::find(levels, step.to, &Level::commit);
    add_slopes({start, end}, least, found);
    start = end;
  }
  add_slopes({start, levels.end()}, least, found);
  return found;
}

std::vector<Line> survey(const std::vector<std::string>& names, const SurveyPlan& plan) {
  std::vector<Line> lines(names.size());
  std::ranges::transform(names, lines.begin(), [](const std::string& name) {
    return Line{name, {{0, Estimate{}}}};
  });
  std::size_t latest = 0;
  const auto add_points = [&](std::size_t commit, std::size_t left) {
    const std::vector<Change> changes = plan.measure(0, commit, names, left);
    if (!changes.empty()) latest = std::max(latest, commit);
    for (Line& line : lines) {
      const auto found = std::ranges::find(changes, line.name, &Change::name);
      line.points[commit] = found != changes.end() ? found->change : std::nullopt;
      if (found != changes.end() && commit == latest) line.overall = found->verdict;
    }
  };

  // The grid finds a slowdown that a later commit hides, if it lasts for an eighth of the range.
  constexpr std::size_t grid_cells = 8;
  for (std::size_t end = plan.commits - 1; end > 0 && latest == 0; --end)
    add_points(end, 2 * grid_cells);
  std::set<std::size_t> wanted;
  for (std::size_t cell = 1; cell < grid_cells; ++cell) wanted.insert(latest * cell / grid_cells);
  wanted.erase(0);
  // Levels are only estimates, so the search starts at half of what is reported.
  const double least = plan.threshold / 2;
  for (bool grid = true; grid || !wanted.empty(); grid = false) {
    for (std::size_t left = wanted.size(); const std::size_t commit : wanted)
      add_points(commit, --left + wanted.size());
    wanted = middles(lines, least);
  }

  for (Line& line : lines) {
    const auto confirmed = [&](const std::vector<Move>& suspects) {
      std::vector<Move> moves;
      for (std::size_t left = suspects.size(); const Move& suspect : suspects) {
        for (const Change& seen : plan.measure(suspect.from, suspect.to, {line.name}, --left)) {
          if (seen.verdict == Verdict::slower || seen.verdict == Verdict::faster)
            moves.push_back({suspect.from, suspect.to, *seen.change});
        }
      }
      return moves;
    };
    line.steps = confirmed(jumps(line, 1.5 * least));
    line.drifts = confirmed(slopes(line, 1.5 * least));
  }
  return lines;
}

}  // namespace friends4::bench
