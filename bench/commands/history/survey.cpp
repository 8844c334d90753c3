#include "survey.hpp"

#include <algorithm>
#include <set>

namespace friends4::bench {
namespace {

constexpr std::size_t grid_cells = 8;

/// A measured commit, and the logarithm of its ratio to the first.
struct Level {
  std::size_t commit;
  double logarithm;
};

std::vector<Level> levels_of(const Timeline& line) {
  std::vector<Level> levels;
  for (const auto& [commit, point] : line.points) {
    if (point) levels.push_back({commit, std::log1p(point->value)});
  }
  return levels;
}

/// Returns each pair of neighbouring points whose levels differ by more than `least`.
std::vector<Move> jumps(const Timeline& line, double least) {
  const std::vector<Level> levels = levels_of(line);
  std::vector<Move> found;
  for (std::size_t index = 1; index < levels.size(); ++index) {
    if (std::abs(levels[index].logarithm - levels[index - 1].logarithm) > least)
      found.push_back({levels[index - 1].commit, levels[index].commit});
  }
  return found;
}

/// Noise decides which level of a plateau is the extreme one. So this keeps only the climb: from
/// the last level that is within `tolerance` of the start, to the first that is as near the end.
std::span<const Level> without_plateaus(std::span<const Level> move, double tolerance) {
  const auto is_near = [&](std::size_t index, const Level& end) {
    return std::abs(move[index].logarithm - end.logarithm) <= tolerance;
  };
  std::size_t last = 0;
  while (!is_near(last, move.back())) ++last;
  std::size_t first = last;
  while (!is_near(first, move.front())) --first;
  return move.subspan(first, last - first + 1);
}

/// Adds the largest climb or descent of over `least`, and then those before and after it.
void add_slopes(std::span<const Level> levels, double least, std::vector<Move>& found) {
  if (levels.size() < 3) return;
  const auto [lowest, highest] = std::ranges::minmax_element(levels, {}, &Level::logarithm);
  const double height = highest->logarithm - lowest->logarithm;
  if (height <= least) return;
  const double noise = std::min(height / 10, least / 2);
  const std::span<const Level> slope =
      without_plateaus({std::min(lowest, highest), std::max(lowest, highest) + 1}, noise);
  const bool is_one_step = slope.back().commit == slope.front().commit + 1;

  add_slopes({levels.begin(), slope.begin() + 1}, least, found);
  // A slope of one commit is a step, which `jumps` finds.
  if (!is_one_step) found.push_back({slope.front().commit, slope.back().commit});
  add_slopes({slope.end() - 1, levels.end()}, least, found);
}

/// Returns the middle one of the untried commits in each stretch over which a line moves.
std::set<std::size_t> middles(const std::vector<Timeline>& lines, double least) {
  std::set<std::size_t> commits;
  for (const Timeline& line : lines) {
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

/// Adds a commit's point to each line. Returns false if the commit does not build.
bool measure_point(std::vector<Timeline>& lines, const SurveyPlan& plan, std::size_t commit,
                   std::size_t calls_left, bool is_end) {
  const std::vector<Change> changes =
      plan.measure(plan.start, commit, mapped(lines, &Timeline::name), calls_left);
  for (Timeline& line : lines) {
    const auto found = std::ranges::find(changes, line.name, &Change::name);
    line.points[commit] = found != changes.end() ? found->change : std::nullopt;
    if (found != changes.end() && is_end) line.overall = *found;
  }
  return !changes.empty();
}

/// Compares the two ends of each suspected move, and returns the moves that this confirms.
std::vector<Move> confirmed(const std::vector<Move>& suspects, const std::string& name,
                            const SurveyPlan& plan) {
  std::vector<Move> moves;
  for (std::size_t calls_left = suspects.size(); const Move& suspect : suspects) {
    for (const Change& seen : plan.measure(suspect.from, suspect.to, {name}, --calls_left)) {
      if (seen.verdict == Verdict::slower || seen.verdict == Verdict::faster)
        moves.push_back({suspect.from, suspect.to, *seen.change});
    }
  }
  return moves;
}

}  // namespace

std::vector<Move> slopes(const Timeline& line, double least) {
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

std::vector<Timeline> survey(const std::vector<std::string>& names, const SurveyPlan& plan) {
  std::vector<Timeline> lines = mapped(names, [&](const std::string& name) {
    return Timeline{name, {{plan.start, Estimate{}}}};
  });
  std::size_t end = plan.commits - 1;
  while (end > plan.start && !measure_point(lines, plan, end, 2 * grid_cells, /*is_end=*/true))
    --end;

  // The grid finds a slowdown that a later commit hides, if it lasts for a cell.
  std::set<std::size_t> commits;
  for (std::size_t cell = 1; cell < grid_cells; ++cell)
    commits.insert(plan.start + (end - plan.start) * cell / grid_cells);
  commits.erase(plan.start);
  // Levels are only estimates, so moves of half the reported size are followed.
  for (; !commits.empty(); commits = middles(lines, plan.threshold / 2)) {
    std::size_t calls_left = 2 * commits.size();  // As a guess, as many again will follow these.
    for (const std::size_t commit : commits)
      measure_point(lines, plan, commit, --calls_left, /*is_end=*/false);
  }

  const double least = 0.75 * plan.threshold;
  for (Timeline& line : lines) {
    line.steps = confirmed(jumps(line, least), line.name, plan);
    line.drifts = confirmed(slopes(line, least), line.name, plan);
  }
  return lines;
}

}  // namespace friends4::bench
