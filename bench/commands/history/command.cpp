#include "bench/measure/commit_range.hpp"
#include "bench/measure/engine.hpp"
#include "bench/report/figures.hpp"
#include "core/project/bracket.hpp"
#include "core/support/quoting.hpp"
#include "core/support/terminal.hpp"
#include "history.hpp"

namespace friends4::bench {
namespace {

CommitRange parse_range(const Project& project, const std::string& text) {
  const std::size_t dots = text.find("..");
  const std::string newest = dots == std::string::npos ? "" : text.substr(dots + 2);
  // "OLD..." ends at ".", the working tree.
  if (dots == 0 || dots == std::string::npos ||
      (newest.starts_with('.') && newest != "." && !newest.starts_with(".:"))) {
    throw std::invalid_argument(fmt::format(
        "'{}' is not a range; write OLD..NEW, with two dots, such as HEAD~30..HEAD", text));
  }
  return {project, text.substr(0, dots), newest.empty() ? "HEAD" : newest};
}

void drop_unbuilt_start(CommitRange& range) {
  constexpr int most_tries = 8;  // A wrong target fails at every commit.
  for (int tries = 1; tries < most_tries && range.last() > 1 && !range.try_to_open(0); ++tries) {
    support::note("The range starts later");
    range.drop_first();
  }
}

// If no commit after the first builds, this returns the last, so that its build error is shown.
std::size_t last_that_builds(CommitRange& range) {
  for (std::size_t commit = range.last(); commit > 0; --commit) {
    if (range.try_to_open(commit)) return commit;
  }
  return range.last();
}

// Each benchmark is measured against the first commit that has it.
auto group_by_first_commit(CommitRange& range, const std::vector<std::string>& names) {
  std::map<std::size_t, std::optional<Side>> opened;
  const auto judge_for = [&](const std::string& name, std::size_t commit) {
    if (!opened.contains(commit)) opened[commit] = range.try_to_open(commit);
    if (!opened[commit]) return Judgement::unknown;
    return opened[commit]->has(name) ? Judgement::bad : Judgement::good;
  };
  std::map<std::size_t, std::vector<std::string>> groups;
  for (const std::string& name : names) {
    const bool is_in_start = judge_for(name, 0) == Judgement::bad;
    const std::size_t first =
        is_in_start ? 0 : bisect({0, range.last() + 1}, std::bind_front(judge_for, name)).bad;
    if (first <= range.last()) groups[first].push_back(name);
  }
  return groups;
}

/// Makes the survey's comparisons, with one progress bar for them all.
struct Comparisons {
  CommitRange& range;
  Settings usual_settings;
  double alpha_for_each;  // For one benchmark in one comparison.
  std::set<std::size_t> unbuilt = {};
  double calls_done = 0;
  support::Clock::time_point start = support::Clock::now();
  support::Progress progress = {};

  /// Serves as `SurveyPlan::measure`. After an interrupt it measures nothing, so the survey ends.
  std::vector<Change> measure(const Metric& metric, std::size_t from, std::size_t to,
                              const std::vector<std::string>& names, std::size_t calls_left) {
    Settings settings = usual_settings;
    settings.metrics = {metric};
    settings.precision = settings.usual_threshold(metric) / 2;
    settings.alpha = alpha_for_each * static_cast<double>(names.size());
    settings.progress = [&](double part_of_this_call) {
      const double calls = calls_done + 1 + static_cast<double>(calls_left);
      const double done = (calls_done + std::clamp(part_of_this_call, 0.01, 1.0)) / calls;
      const double minutes_left = support::seconds_since(start) / 60 * (1 - done) / done;
      progress.show(done, fmt::format("measuring, about {:.0f} min left", std::ceil(minutes_left)));
    };
    std::optional<Comparison> found;
    const bool has_ended =
        runs_to_its_end([&] { found = range.measure(from, to, names, settings); });
    if (!has_ended || support::is_interrupted()) return {};
    if (!found) {
      unbuilt.insert(to);
      return {};
    }
    ++calls_done;
    // A commit that builds but lacks the counter must not pass for one that does not build.
    if (found->changes.empty()) found->changes.push_back({names.front()});
    return found->changes;
  }
};

bool has_measured_point(const Timeline& line) {
  return std::any_of(std::next(line.points.begin()), line.points.end(),
                     [](const auto& entry) { return entry.second.has_value(); });
}

void survey_commits(History& history, const InvestigationOptions& options, CommitRange& range,
                    const std::vector<std::string>& all_names) {
  const auto groups = group_by_first_commit(range, all_names);
  // All comparisons share the usual alpha. A commit is in at most three that can raise an alarm.
  const std::size_t tests =
      3 * history.commits.size() * all_names.size() * options.settings.metrics.size();
  Comparisons comparisons{range, options.settings, report_alpha / static_cast<double>(tests)};
  for (const Metric& metric : options.settings.metrics) {
    for (const auto& [first, names] : groups) {
      const SurveyPlan plan{history.commits.size(), options.settings.usual_threshold(metric),
                            std::bind_front(&Comparisons::measure, &comparisons, metric), first};
      for (Timeline& line : survey(names, plan)) {
        line.metric = line.overall.metric = metric;
        if (first + 1 == history.commits.size()) line.overall.verdict = Verdict::added;
        const bool has_result = has_measured_point(line) || line.overall.verdict == Verdict::failed;
        if (has_result || !metric.is_counter()) history.lines.push_back(line);
      }
    }
    const bool is_reported = std::ranges::count(history.lines, metric, &Timeline::metric) > 0;
    if (!is_reported && !support::is_interrupted())
      throw std::invalid_argument("no benchmark gives a result for the metric '" + metric.name +
                                  "'");
  }
  history.unbuilt = comparisons.unbuilt;
}

}  // namespace

int history_command(const InvestigationOptions& options) {
  const Settings& settings = options.settings;
  CommitRange range = parse_range(options.project, options.old_side);
  drop_unbuilt_start(range);
  const Side start = range.open(0);
  const std::vector<std::string> names =
      range.select_benchmarks_up_to(last_that_builds(range), settings);
  History history{.commits = range.commits(),
                  .threshold = settings.usual_threshold(settings.metrics.front()),
                  .context = origin_of({&start}),
                  .options = as_flags(range.project())};
  history.context["command"] = options.command_line;
  support::note(fmt::format("Measuring {}, in each comparison for {}",
                            counted(names.size(), "benchmark"),
                            budget_text(budget_for(names, settings))));

  const support::DeferInterrupts until_reports_are_written;
  survey_commits(history, options, range, names);
  publish(history, options.outputs);
  return options.gate().exit_status(history.changes_at_end());
}

}  // namespace friends4::bench
