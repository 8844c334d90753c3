#include <fmt/ranges.h>

#include "bench/regress/compare/budget.hpp"
#include "bench/regress/compare/counters.hpp"
#include "bench/regress/compare/gate.hpp"
#include "bench/regress/project/bracket.hpp"
#include "bench/regress/project/git.hpp"
#include "bench/report/figures.hpp"
#include "core/support/quoting.hpp"
#include "core/support/terminal.hpp"
#include "history.hpp"
#include "journal.hpp"

namespace friends4::bench {
namespace {

std::vector<Commit> commits_of(const Project& project, const std::string& range) {
  const std::size_t dots = range.find("..");
  if (dots == 0 || dots == std::string::npos)
    throw std::invalid_argument(
        fmt::format("'{}' is not a range; write OLD..NEW, such as HEAD~30..HEAD", range));
  return commits_between(project, range.substr(0, dots),
                         dots + 2 < range.size() ? range.substr(dots + 2) : "HEAD");
}

// Nothing if it does not build, or has no benchmarks.
std::optional<Side> try_to_open(const Project& project, const Commit& commit) {
  try {
    return open_revision(project, commit.id);
  } catch (const BuildFailed&) {
    return std::nullopt;
  } catch (const NoBenchmarks&) {
    return std::nullopt;
  }
}

// Drops the commits before the first that builds.
Side open_start(const Project& project, std::vector<Commit>& commits) {
  constexpr int most_tries = 8;  // A wrong target fails at every commit.
  for (int tries = 1; tries < most_tries && commits.size() > 2; ++tries) {
    if (std::optional<Side> side = try_to_open(project, commits.front())) return *side;
    support::note(commits.front().title() + ": does not build, so the range starts later");
    commits.erase(commits.begin());
  }
  return open_revision(project, commits.front().id);
}

// The last that builds. Throws, with the cause, if none after the start does.
Side open_end(const Project& project, const std::vector<Commit>& commits) {
  for (std::size_t index = commits.size() - 1; index > 0; --index) {
    if (std::optional<Side> side = try_to_open(project, commits[index])) return *side;
  }
  return open_revision(project, commits.back().id);
}

// The benchmarks by the first commit that has them, against which they are measured.
std::map<std::size_t, std::vector<std::string>> group_by_first_commit(
    const Project& project, const std::vector<Commit>& commits, const Side& start, const Side& end,
    const std::vector<std::string>& names) {
  std::map<std::size_t, std::optional<Side>> opened;
  const auto judge_for = [&](const std::string& name, std::size_t index) {
    if (!opened.contains(index)) opened[index] = try_to_open(project, commits[index]);
    if (!opened[index]) return Judgement::unknown;
    return named_as(end, *opened[index]).has(name) ? Judgement::bad : Judgement::good;
  };
  std::map<std::size_t, std::vector<std::string>> groups;
  for (const std::string& name : names) {
    const std::size_t first =
        start.has(name) ? 0 : bisect({0, commits.size()}, std::bind_front(judge_for, name)).bad;
    if (first < commits.size()) groups[first].push_back(name);
  }
  return groups;
}

// For a command that is shown: all that decides what is built and run.
std::string project_options(const Project& project) {
  std::string text = " --target " + support::shell_word(project.target);
  for (const std::string& argument : project.cmake_arguments)
    text += " --cmake-arg=" + support::shell_word(argument);
  for (const std::string& argument : project.arguments)
    text += " --arg=" + support::shell_word(argument);
  for (const std::string& variable : project.variables)
    text += " --env " + support::shell_word(variable);
  if (!project.working_directory.empty())
    text += " --working-directory " + support::shell_word(project.working_directory);
  if (!project.benchmarks_from.empty()) text += " --benchmarks-from";
  for (const std::string& word : project.benchmarks_from) text += " " + support::shell_word(word);
  return text;
}

/// The survey's comparisons: built, measured and written to a journal, with one bar for them all.
class Comparisons {
 public:
  Comparisons(const InvestigationOptions& options, const std::vector<Commit>& commits,
              const Side& end, std::size_t benchmarks, Journal& journal)
      : options_(options), commits_(commits), end_(end), journal_(journal) {
    // No commit is in more comparisons that count, so together they keep to the usual risk.
    constexpr std::size_t most_for_a_commit = 3;
    risk_for_each_ =
        comparison_risk / static_cast<double>(most_for_a_commit * commits.size() * benchmarks *
                                              options.settings.metrics.size());
  }

  /// As `SurveyPlan::measure`. After an interrupt nothing more is measured, so the survey soon
  /// ends.
  std::vector<Change> measure(const Metric& metric, std::size_t from, std::size_t to,
                              const std::vector<std::string>& names, std::size_t calls_left) {
    const std::string& newer = commits_[to].id;
    const std::string key =
        fmt::format("{} {} {} {}", metric.name, commits_[from].id, newer, fmt::join(names, " "));
    std::optional<std::vector<Change>> changes = journal_.recall(key);
    if (!changes) {
      changes =
          unless_stopped([&] { return build_and_compare(metric, from, to, names, calls_left); });
      if (support::is_interrupted()) return {};
      if (newer != ".")
        journal_.record(key, *changes);  // The working tree may change before the next run.
    }
    if (changes->empty()) unbuilt_.insert(to);
    return *changes;
  }

  [[nodiscard]] const std::set<std::size_t>& unbuilt() const { return unbuilt_; }

 private:
  std::vector<Change> build_and_compare(const Metric& metric, std::size_t from, std::size_t to,
                                        const std::vector<std::string>& names,
                                        std::size_t calls_left) {
    Settings settings = options_.settings;
    settings.metrics = {metric};
    settings.precision = settings.usual_threshold(metric) / 2;
    settings.risk = risk_for_each_ * static_cast<double>(names.size());
    settings.progress = [&](double fraction) { show_progress(fraction, calls_left); };
    const std::optional<Side> new_side = try_to_open(options_.project, commits_[to]);
    if (!new_side) return {};
    const Side old_side = open_revision(options_.project, commits_[from].id);
    std::vector<Change> changes =
        compare(named_as(end_, old_side), named_as(end_, *new_side), names, settings).changes;
    if (changes.empty()) changes.push_back({names.front()});  // It builds, but lacks the counter.
    ++calls_done_;
    return changes;
  }

  void show_progress(double part_of_this_call, std::size_t calls_left) {
    const double calls = calls_done_ + 1 + static_cast<double>(calls_left);
    const double done = (calls_done_ + std::clamp(part_of_this_call, 0.01, 1.0)) / calls;
    const support::Seconds spent = support::Clock::now() - start_;
    const double minutes_left = spent.count() / 60 * (1 - done) / done;
    progress_.show(done, fmt::format("measuring, about {:.0f} min left", std::ceil(minutes_left)));
  }

  const InvestigationOptions& options_;
  const std::vector<Commit>& commits_;
  const Side& end_;
  Journal& journal_;
  double risk_for_each_ = 0;  // Of one benchmark in one comparison.
  double calls_done_ = 0;
  std::set<std::size_t> unbuilt_;
  support::Clock::time_point start_ = support::Clock::now();
  support::Progress progress_;
};

bool has_measured_point(const Line& line) {
  return std::any_of(std::next(line.points.begin()), line.points.end(),
                     [](const auto& entry) { return entry.second.has_value(); });
}

void survey_commits(History& history, const InvestigationOptions& options, const Side& start,
                    const Side& end,
                    const std::map<std::size_t, std::vector<std::string>>& groups) {
  std::size_t benchmarks = 0;
  for (const auto& [first, names] : groups) benchmarks += names.size();
  Journal journal(start.file.parent_path() / journal_name(options));
  Comparisons comparisons(options, history.commits, end, benchmarks, journal);
  for (const Metric& metric : options.settings.metrics) {
    for (const auto& [first, names] : groups) {
      const SurveyPlan plan{history.commits.size(), options.settings.usual_threshold(metric),
                            std::bind_front(&Comparisons::measure, &comparisons, metric), first};
      for (Line& line : survey(names, plan)) {
        line.metric = metric;
        if (first + 1 == history.commits.size()) line.overall.verdict = Verdict::added;
        if (!metric.is_counter() || has_measured_point(line) ||
            line.overall.verdict == Verdict::failed)
          history.lines.push_back(line);
      }
    }
    if (std::ranges::count(history.lines, metric, &Line::metric) == 0 && !support::is_interrupted())
      throw std::invalid_argument("no benchmark gives a result for the metric '" + metric.name +
                                  "'");
  }
  history.unbuilt = comparisons.unbuilt();
  if (!support::is_interrupted()) journal.finish();
}

}  // namespace

std::string journal_name(const InvestigationOptions& options) {
  const Settings& settings = options.settings;
  std::string key =
      fmt::format("{} {} {} {} {} {}", project_options(options.project), settings.checksum,
                  settings.threshold_percent.value_or(-1), settings.seconds, settings.timeout,
                  fmt::join(options.project.metrics, " "));
  for (const Threshold& each : settings.thresholds)
    key += fmt::format(" {}={}", each.pattern, each.percent);
  return fmt::format("journal-{:016x}.json", std::hash<std::string>()(key));
}

int history_command(const InvestigationOptions& options, const std::string& command_line) {
  const Project& project = options.project;
  History history{.commits = commits_of(project, options.old_side),
                  .threshold = options.settings.usual_threshold(options.settings.metrics.front()),
                  .options = project_options(project)};
  const Side first = open_start(project, history.commits);
  const Side end = open_end(project, history.commits);
  const Side start = named_as(end, first);
  require_known_counters(start, end, project, options.settings);
  history.context = {{"cpu", describe_machine().at("cpu")},
                     {"compiler", start.compiler},
                     {"command", command_line}};
  const std::vector<std::string> names = select_benchmarks(start, end, project);
  const auto groups = group_by_first_commit(project, history.commits, start, end, names);
  support::note(fmt::format("Measuring {}, for up to {:g} s in each comparison",
                            counted(names.size(), "benchmark"),
                            seconds_for(names, options.settings)));

  const support::DeferInterrupts until_reports_are_written;
  survey_commits(history, options, start, end, groups);

  support::write_stdout(history_text(history));
  write_history_json(options.json_file, history);
  if (!options.markdown_file.empty())
    support::write_file(options.markdown_file, history_text(history, true));
  if (!options.html_file.empty()) support::write_file(options.html_file, history_page(history));
  return exit_status(history.changes_at_end(), options.strict);
}

}  // namespace friends4::bench
