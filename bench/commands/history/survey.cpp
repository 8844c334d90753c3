#include "survey.hpp"

#include <algorithm>
#include <set>

namespace friends4::bench {
namespace {

constexpr std::size_t grid_cells = 8;

/// A point of a timeline that is not a gap.
struct Level {
  std::size_t commit;
  double log_ratio;  // Of its cost to the first commit's.
};

std::vector<Level> levels_of(const Timeline& line) {
  constexpr double largest_fall = -0.999999;  // A count can fall to 0, which has no logarithm.
  std::vector<Level> levels;
  for (const auto& [commit, point] : line.points) {
    if (point) levels.push_back({commit, std::log1p(std::max(point->value, largest_fall))});
  }
  return levels;
}

/// Returns each pair of neighbouring points whose levels differ by more than `least_move`.
std::vector<CommitSpan> find_jumps(const Timeline& line, double least_move) {
  const std::vector<Level> levels = levels_of(line);
  std::vector<CommitSpan> found;
  for (std::size_t index = 1; index < levels.size(); ++index) {
    if (std::abs(levels[index].log_ratio - levels[index - 1].log_ratio) > least_move)
      found.push_back({levels[index - 1].commit, levels[index].commit});
  }
  return found;
}

/// Trims the flat ends off a slope, such as 0 0 [0 1 2 3] 3 3. Levels within `tolerance` of an end
/// count as flat, since noise decides which of them is the extreme one.
std::span<const Level> without_plateaus(std::span<const Level> slope, double tolerance) {
  const auto is_near = [&](std::size_t index, const Level& end) {
    return std::abs(slope[index].log_ratio - end.log_ratio) <= tolerance;
  };
  std::size_t last = 0;
  while (!is_near(last, slope.back())) ++last;
  std::size_t first = last;
  while (!is_near(first, slope.front())) --first;
  return slope.subspan(first, last - first + 1);
}

/// Adds each rise or fall of over `least_move` to `found`, in order. It takes the slope between
/// the lowest and the highest level, and recurses into the levels before and after that slope.
void add_slopes(std::span<const Level> levels, double least_move, std::vector<CommitSpan>& found) {
  if (levels.size() < 3) return;
  const auto [lowest, highest] = std::ranges::minmax_element(levels, {}, &Level::log_ratio);
  const double height = highest->log_ratio - lowest->log_ratio;
  if (height <= least_move) return;
  const double noise = std::min(height / 10, least_move / 2);
  const std::span<const Level> slope =
      without_plateaus({std::min(lowest, highest), std::max(lowest, highest) + 1}, noise);
  const bool is_step = slope.back().commit == slope.front().commit + 1;  // A step is no drift.

  add_slopes({levels.begin(), slope.begin() + 1}, least_move, found);
  if (!is_step) found.push_back({slope.front().commit, slope.back().commit});
  add_slopes({slope.end() - 1, levels.end()}, least_move, found);
}

/// Returns the commits that bisect the jumps: the middle untried commit in each.
std::set<std::size_t> next_midpoints(const std::vector<Timeline>& lines, double least_move) {
  std::set<std::size_t> commits;
  for (const Timeline& line : lines) {
    for (const CommitSpan& jump : find_jumps(line, least_move)) {
      std::vector<std::size_t> untried;
      for (std::size_t commit = jump.from; commit < jump.to; ++commit) {
        if (!line.points.contains(commit)) untried.push_back(commit);
      }
      if (!untried.empty()) commits.insert(untried[untried.size() / 2]);
    }
  }
  return commits;
}

/// Adds a commit's point to each timeline. Returns false if the commit does not build.
bool try_to_add_point(std::vector<Timeline>& lines, const SurveyPlan& plan, std::size_t commit,
                      std::size_t calls_left, bool is_end) {
  const std::vector<Change> changes =
      plan.measure(plan.start, commit, mapped(lines, &Timeline::name), calls_left);
  for (Timeline& line : lines) {
    const auto found = std::ranges::find(changes, line.name, &Change::name);
    line.points[commit] = found != changes.end() ? found->estimate : std::nullopt;
    if (found != changes.end() && is_end) line.overall = *found;
  }
  return !changes.empty();
}

/// Compares the two ends of each suspected step or drift, and returns those that really changed.
std::vector<CommitSpan> keep_confirmed(const std::vector<CommitSpan>& suspects,
                                       const std::string& name, const SurveyPlan& plan) {
  std::vector<CommitSpan> found;
  for (std::size_t calls_left = suspects.size(); const CommitSpan& suspect : suspects) {
    for (const Change& seen : plan.measure(suspect.from, suspect.to, {name}, --calls_left)) {
      if (seen.verdict == Verdict::slower || seen.verdict == Verdict::faster)
        found.push_back({suspect.from, suspect.to, *seen.estimate});
    }
  }
  return found;
}

}  // namespace

std::vector<CommitSpan> find_slopes(const Timeline& line, double least_move) {
  const std::vector<Level> levels = levels_of(line);
  std::vector<CommitSpan> found;
  auto start = levels.begin();
  for (const CommitSpan& step : line.steps) {
    const auto end = std::ranges::find(levels, step.to, &Level::commit);
    add_slopes({start, end}, least_move, found);
    start = end;
  }
  add_slopes({start, levels.end()}, least_move, found);
  return found;
}

std::vector<Timeline> survey(const std::vector<std::string>& names, const SurveyPlan& plan) {
  std::vector<Timeline> lines = mapped(names, [&](const std::string& name) {
    return Timeline{name, {{plan.start, Estimate{}}}};
  });
  std::size_t end = plan.commits - 1;  // It moves back to the last commit that builds.
  while (end > plan.start && !try_to_add_point(lines, plan, end, 2 * grid_cells, /*is_end=*/true))
    --end;

  // Evenly spaced commits show a slowdown that is later undone, if it lasts for one grid cell.
  std::set<std::size_t> commits;
  for (std::size_t cell = 1; cell < grid_cells; ++cell)
    commits.insert(plan.start + (end - plan.start) * cell / grid_cells);
  commits.erase(plan.start);
  // Measure those, and then bisect the jumps. Points are estimates, so half the threshold counts.
  for (; !commits.empty(); commits = next_midpoints(lines, plan.threshold / 2)) {
    std::size_t calls_left = 2 * commits.size();  // As a guess, as many again will follow these.
    for (const std::size_t commit : commits)
      try_to_add_point(lines, plan, commit, --calls_left, /*is_end=*/false);
  }

  const double least_move = 0.75 * plan.threshold;  // The estimate may be a little too low.
  for (Timeline& line : lines) {
    line.steps = keep_confirmed(find_jumps(line, least_move), line.name, plan);
    line.drifts = keep_confirmed(find_slopes(line, least_move), line.name, plan);
  }
  return lines;
}

}  // namespace friends4::bench
