#include "bench/measure/commit_range.hpp"
#include "bench/measure/engine.hpp"
#include "core/project/bracket.hpp"
#include "core/support/terminal.hpp"
#include "history.hpp"

namespace friends4::bench {
namespace {

CommitRange parse_range(const Project& project, const std::string& text) {
  const std::size_t dots = text.find("..");
  const std::string newest = dots == std::string::npos ? "" : text.substr(dots + 2);
  // Git's OLD...NEW is refused. But "OLD..." and "OLD...:VARIANT" end at ".", the working tree.
  const bool has_three_dots = newest.starts_with('.') && newest != "." && !newest.starts_with(".:");
  if (dots == 0 || dots == std::string::npos || has_three_dots) {
    throw std::invalid_argument(fmt::format(
        "'{}' is not a range; write OLD..NEW, with two dots, such as HEAD~30..HEAD", text));
  }
  return {project, text.substr(0, dots), newest.empty() ? "HEAD" : newest};
}

void drop_leading_commits_that_do_not_build(CommitRange& range) {
  constexpr int most_tries = 8;  // With a wrong --target, no commit would build.
  for (int tries = 1; tries < most_tries && range.last() > 1 && !range.try_to_open(0); ++tries) {
    support::note("The range starts later");
    range.drop_first();
  }
}

// If only the first commit builds, this returns the last, so that the caller hits its build error.
std::size_t last_that_builds(CommitRange& range) {
  for (std::size_t commit = range.last(); commit > 0; --commit) {
    if (range.try_to_open(commit)) return commit;
  }
  return range.last();
}

// Groups the benchmarks by the commit that adds them. In its bisection, "bad" means "has it".
auto group_by_first_commit(CommitRange& range, const std::vector<std::string>& names) {
  std::map<std::size_t, std::optional<Side>> opened;
  const auto judge_presence = [&](const std::string& name, std::size_t commit) {
    if (!opened.contains(commit)) opened[commit] = range.try_to_open(commit);
    if (!opened[commit]) return Judgement::unknown;
    return opened[commit]->has(name) ? Judgement::bad : Judgement::good;
  };
  std::map<std::size_t, std::vector<std::string>> groups;
  for (const std::string& name : names) {
    const bool is_in_start = judge_presence(name, 0) == Judgement::bad;
    const std::size_t first =
        is_in_start ? 0 : bisect({0, range.last() + 1}, std::bind_front(judge_presence, name)).bad;
    if (first <= range.last()) groups[first].push_back(name);
  }
  return groups;
}

/// Makes the comparisons of one survey, with one progress bar for them all.
class SurveyComparer {
 public:
  /// `alpha` is for one benchmark in one comparison. Commits that fail to build go in `unbuilt`.
  SurveyComparer(CommitRange& range, const Settings& settings, double alpha,
                 std::set<std::size_t>& unbuilt)
      : range_(range), settings_(settings), alpha_(alpha), unbuilt_(unbuilt) {}

  /// Serves as `SurveyPlan::measure`. After an interrupt it measures nothing, so the survey ends.
  std::vector<Change> measure(const Metric& metric, std::size_t from, std::size_t to,
                              const std::vector<std::string>& names, std::size_t calls_left) {
    Settings settings = settings_;
    settings.metrics = {metric};
    settings.precision = settings.usual_threshold(metric) / 2;
    settings.alpha = alpha_ * static_cast<double>(names.size());
    settings.progress = std::bind_front(&SurveyComparer::show_progress, this, calls_left);
    std::optional<Comparison> found;
    const bool has_finished =
        runs_to_completion([&] { found = range_.measure(from, to, names, settings); });
    if (!has_finished || support::is_interrupted()) return {};
    if (!found) {
      unbuilt_.insert(to);
      return {};
    }
    ++calls_done_;
    // An empty list means "does not build". So a commit that lacks the counter gets a blank row.
    if (found->changes.empty()) found->changes.push_back({names.front()});
    return found->changes;
  }

 private:
  void show_progress(std::size_t calls_left, double part_of_this_call) {
    const double calls = calls_done_ + 1 + static_cast<double>(calls_left);
    const double done = (calls_done_ + std::clamp(part_of_this_call, 0.01, 1.0)) / calls;
    const double minutes_left = support::seconds_since(start_) / 60 * (1 - done) / done;
    progress_.show(done, fmt::format("measuring, about {:.0f} min left", std::ceil(minutes_left)));
  }

  CommitRange& range_;
  const Settings& settings_;
  double alpha_;
  std::set<std::size_t>& unbuilt_;
  double calls_done_ = 0;
  support::Clock::time_point start_ = support::Clock::now();
  support::Progress progress_;
};

// After an interrupt, the survey records each commit that it could no longer measure as a gap. This
// removes those false gaps, except at the last commit.
void drop_untried_points(Timeline& line, const std::set<std::size_t>& unbuilt) {
  const std::size_t end = line.points.rbegin()->first;
  std::erase_if(line.points, [&](const auto& each) {
    return !each.second && each.first != end && !unbuilt.contains(each.first);
  });
}

// Adds a timeline to `history` for each benchmark and metric. Throws if a metric gives none.
void survey_commits(History& history, const Settings& settings, CommitRange& range,
                    const std::vector<std::string>& all_names) {
  const auto groups = group_by_first_commit(range, all_names);
  // Alpha is divided among all comparisons that can raise an alarm, at most three for each commit.
  const std::size_t tests = 3 * history.commits.size() * all_names.size() * settings.metrics.size();
  const double alpha = report_alpha / static_cast<double>(tests);
  for (const Metric& metric : settings.metrics) {
    for (const auto& [first, names] : groups) {
      SurveyComparer comparer(range, settings, alpha, history.unbuilt);
      const SurveyPlan plan{.commits = history.commits.size(),
                            .threshold = settings.usual_threshold(metric),
                            .measure = std::bind_front(&SurveyComparer::measure, &comparer, metric),
                            .start = first};
      for (Timeline& line : survey(names, plan)) {
        line.metric = line.overall.metric = metric;
        if (first + 1 == history.commits.size()) line.overall.verdict = Verdict::added;
        if (support::is_interrupted()) drop_untried_points(line, history.unbuilt);
        const auto measured =
            std::ranges::count_if(line.points, [](auto& each) { return each.second.has_value(); });
        // The first point is only the reference. A benchmark without the counter is left out.
        const bool has_result = measured > 1 || line.overall.verdict == Verdict::failed;
        if (has_result || !metric.is_counter()) history.lines.push_back(line);
      }
    }
    const bool is_reported = std::ranges::count(history.lines, metric, &Timeline::metric) > 0;
    if (!is_reported && !support::is_interrupted())
      throw std::invalid_argument("no benchmark gives a result for the metric '" + metric.name +
                                  "'");
  }
}

}  // namespace

int history_command(const InvestigationOptions& options) {
  const Settings& settings = options.settings;
  CommitRange range = parse_range(options.project, options.old_side);
  drop_leading_commits_that_do_not_build(range);
  const Side start = range.open(0);
  const std::vector<std::string> names =
      range.select_benchmarks_up_to(last_that_builds(range), settings);
  History history{.commits = range.commits(),
                  .threshold = settings.usual_threshold(settings.metrics.front()),
                  .context = describe_machine_and_sides({&start}),
                  .options = as_flags(range.project())};
  history.context["command"] = options.command_line;
  support::note(fmt::format("Measuring {}, in each comparison for {}",
                            counted(names.size(), "benchmark"),
                            budget_text(budget_for(names, settings))));

  const support::DeferInterrupts until_reports_are_written;
  survey_commits(history, settings, range, names);
  publish(history, options.outputs);
  return options.gate().exit_status(history.changes_at_end());
}

}  // namespace friends4::bench
