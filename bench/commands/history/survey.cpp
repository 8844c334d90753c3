#include "survey.hpp"

#include <algorithm>
#include <set>

namespace friends4::bench {
namespace {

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

/// The neighbours among the points whose levels differ by more than `least`.
std::vector<Move> jumps(const Timeline& line, double least) {
  const std::vector<Level> levels = levels_of(line);
  std::vector<Move> found;
  for (std::size_t index = 1; index < levels.size(); ++index) {
    if (std::abs(levels[index].logarithm - levels[index - 1].logarithm) > least)
      found.push_back({levels[index - 1].commit, levels[index].commit});
  }
  return found;
}

/// The levels from the lowest to the highest, in whichever order those come.
std::span<const Level> largest_move(std::span<const Level> levels) {
  const auto extremes = std::ranges::minmax_element(levels, {}, &Level::logarithm);
  return {std::min(extremes.min, extremes.max), std::max(extremes.min, extremes.max) + 1};
}

double height_of(std::span<const Level> move) {
  return std::abs(move.back().logarithm - move.front().logarithm);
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
  const std::span<const Level> move = largest_move(levels);
  if (height_of(move) <= least) return;
  const double noise = std::min(height_of(move) / 10, least / 2);
  const std::span<const Level> slope = without_plateaus(move, noise);
  const bool is_one_step = slope.back().commit == slope.front().commit + 1;  // Left to `jumps`.

  add_slopes({levels.begin(), slope.begin() + 1}, least, found);
  if (!is_one_step) found.push_back({slope.front().commit, slope.back().commit});
  add_slopes({slope.end() - 1, levels.end()}, least, found);
}

// For each stretch over which a line moves, the commit nearest its middle that is still untried.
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

/// Fills in the lines, one call of `plan.measure` at a time.
class Surveyor {
 public:
  Surveyor(const std::vector<std::string>& names, const SurveyPlan& plan)
      : names_(names), plan_(plan) {
    for (const std::string& name : names) lines_.push_back({name, {{plan.start, Estimate{}}}});
  }

  /// The last commit that builds.
  void measure_end() {
    for (std::size_t commit = plan_.commits - 1; commit > plan_.start && end_ == plan_.start;
         --commit)
      measure_point(commit, 2 * grid_cells);
  }

  /// Finds a slowdown that a later commit hides, if it lasts for a cell of the grid.
  void measure_grid() {
    std::set<std::size_t> commits;
    for (std::size_t cell = 1; cell < grid_cells; ++cell)
      commits.insert(plan_.start + (end_ - plan_.start) * cell / grid_cells);
    commits.erase(plan_.start);
    measure_points(commits);
  }

  /// Levels are only estimates, so this follows moves of half the size that is reported.
  void halve_moving_stretches() {
    for (;;) {
      const std::set<std::size_t> commits = middles(lines_, plan_.threshold / 2);
      if (commits.empty()) return;
      measure_points(commits);
    }
  }

  void confirm_steps_and_drifts() {
    const double least = 0.75 * plan_.threshold;
    for (Timeline& line : lines_) {
      line.steps = confirmed(line.name, jumps(line, least));
      line.drifts = confirmed(line.name, slopes(line, least));
    }
  }

  [[nodiscard]] const std::vector<Timeline>& lines() const { return lines_; }

 private:
  static constexpr std::size_t grid_cells = 8;

  void measure_points(const std::set<std::size_t>& commits) {
    std::size_t calls_left = 2 * commits.size();  // A guess: as many again will follow these.
    for (const std::size_t commit : commits) measure_point(commit, --calls_left);
  }

  void measure_point(std::size_t commit, std::size_t calls_left) {
    const std::vector<Change> changes = plan_.measure(plan_.start, commit, names_, calls_left);
    if (!changes.empty()) end_ = std::max(end_, commit);
    for (Timeline& line : lines_) {
      const auto found = std::ranges::find(changes, line.name, &Change::name);
      line.points[commit] = found != changes.end() ? found->change : std::nullopt;
      if (found != changes.end() && commit == end_) line.overall = *found;
    }
  }

  /// Those that a comparison of their own, end against end, bears out.
  [[nodiscard]] std::vector<Move> confirmed(const std::string& name,
                                            const std::vector<Move>& suspects) const {
    std::vector<Move> moves;
    std::size_t calls_left = suspects.size();
    for (const Move& suspect : suspects) {
      for (const Change& seen : plan_.measure(suspect.from, suspect.to, {name}, --calls_left)) {
        if (seen.verdict == Verdict::slower || seen.verdict == Verdict::faster)
          moves.push_back({suspect.from, suspect.to, *seen.change});
      }
    }
    return moves;
  }

  const std::vector<std::string>& names_;
  const SurveyPlan& plan_;
  std::vector<Timeline> lines_;
  std::size_t end_ = plan_.start;
};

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
  Surveyor surveyor(names, plan);
  surveyor.measure_end();
  surveyor.measure_grid();
  surveyor.halve_moving_stretches();
  surveyor.confirm_steps_and_drifts();
  return surveyor.lines();
}

}  // namespace friends4::bench
